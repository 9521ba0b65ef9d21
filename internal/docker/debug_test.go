package docker

import (
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/docker/docker/pkg/stdcopy"

	"club/internal/testkit"
)

// execOnly is an engine that can run one command, which prints "the output".
func execOnly(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Api-Version", "1.47")
	if !strings.HasSuffix(r.URL.Path, "/start") {
		fmt.Fprint(w, `{"Id": "e1"}`)
		return
	}
	_, _ = io.Copy(io.Discard, r.Body)
	conn, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer conn.Close()
	fmt.Fprint(conn, "HTTP/1.1 101 UPGRADED\r\nConnection: Upgrade\r\nUpgrade: tcp\r\n\r\n")
	fmt.Fprint(stdcopy.NewStdWriter(conn, stdcopy.Stdout), "the output")
}

// certificates returns a folder for DOCKER_CERT_PATH, in which the server's own certificate plays every part.
func certificates(t *testing.T, server *httptest.Server) string {
	dir := t.TempDir()
	cert := &pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}
	key := testkit.Must(x509.MarshalPKCS8PrivateKey(server.TLS.Certificates[0].PrivateKey))(t)
	for name, block := range map[string]*pem.Block{"ca": cert, "cert": cert, "key": {Type: "PRIVATE KEY", Bytes: key}} {
		testkit.WriteFile(t, filepath.Join(dir, name+".pem"), pem.EncodeToMemory(block))
	}
	return dir
}

func TestEveryCallIsLoggedWithoutItsContent(t *testing.T) {
	for name, start := range map[string]func(http.Handler) *httptest.Server{
		"plain": httptest.NewServer, "TLS": httptest.NewTLSServer,
	} {
		t.Run(name, func(t *testing.T) {
			server := start(http.HandlerFunc(execOnly))
			defer server.Close()
			t.Setenv("DOCKER_HOST", "tcp://"+server.Listener.Addr().String())
			t.Setenv("DOCKER_CERT_PATH", "")
			if server.TLS != nil {
				t.Setenv("DOCKER_CERT_PATH", certificates(t, server))
				t.Setenv("DOCKER_TLS_VERIFY", "1")
			}
			log := testkit.DebugLog(t)
			c := testkit.Must(Connect(t.Context()))(t)
			defer c.Close()
			testkit.Equal(t, "the output", string(testkit.Must(c.Exec(t.Context(), "c1", "echo", "secret"))(t)))
			testkit.Check(t, c.Rename(t.Context(), "c1", "secret"))
			testkit.Equal(t, []string{
				"docker method=HEAD path=/_ping status=200",
				"docker method=POST path=/v1.47/containers/c1/exec status=200",
				"docker method=POST path=/exec/e1/start status=101",
				"docker method=GET path=/v1.47/exec/e1/json status=200",
				"docker method=POST path=/v1.47/containers/c1/rename status=200",
			}, log())
		})
	}
}
