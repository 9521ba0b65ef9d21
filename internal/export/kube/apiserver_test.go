//go:build k8s

package kube_test

import (
	"bytes"
	"crypto/rand"
	"crypto/rsa"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"club/internal/testkit"
)

// apiServer is a real kube-apiserver with its etcd, on loopback.
type apiServer struct{ url, token, dir string }

func startAPIServer(t *testing.T) apiServer {
	bin := testkit.Must(exec.CommandContext(t.Context(), "../../../scripts/kube-apiserver.sh").Output())(t)
	s := apiServer{token: rand.Text(), dir: t.TempDir()}
	log := testkit.Must(os.Create(s.dir + "/log"))(t)
	start := func(program string, args ...string) {
		cmd := exec.CommandContext(t.Context(), filepath.Join(strings.TrimSpace(string(bin)), program), args...)
		cmd.Stdout, cmd.Stderr = log, log
		testkit.Check(t, cmd.Start())
		t.Cleanup(func() { _ = cmd.Wait() }) // the test's context has killed it
	}
	key := testkit.Must(rsa.GenerateKey(rand.Reader, 2048))(t)
	keyFile := testkit.WriteFile(t, s.dir+"/key",
		string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})))

	etcd, peer, port := "http://127.0.0.1:"+freePort(t), "http://127.0.0.1:"+freePort(t), freePort(t)
	start("etcd", "--data-dir", s.dir+"/etcd", "--unsafe-no-fsync",
		"--listen-client-urls", etcd, "--advertise-client-urls", etcd,
		"--listen-peer-urls", peer, "--initial-advertise-peer-urls", peer, "--initial-cluster", "default="+peer)
	start("kube-apiserver", "--etcd-servers", etcd, "--cert-dir", s.dir,
		"--bind-address", "127.0.0.1", "--secure-port", port,
		"--advertise-address", "127.0.0.1", "--endpoint-reconciler-type",
		"none", "--service-cluster-ip-range", "10.0.0.0/24",
		"--token-auth-file", testkit.WriteFile(t, s.dir+"/tokens", s.token+",test,1,system:masters\n"),
		"--disable-admission-plugins", "ServiceAccount",
		"--service-account-issuer", "test", "--service-account-key-file",
		keyFile, "--service-account-signing-key-file", keyFile)
	s.url = "https://127.0.0.1:" + port
	s.await(t, "/readyz")
	s.await(t, "/api/v1/namespaces/default")
	return s
}

func freePort(t *testing.T) string {
	listener := testkit.Must(new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0"))(t)
	defer listener.Close()
	return fmt.Sprint(listener.Addr().(*net.TCPAddr).Port)
}

func (s apiServer) await(t *testing.T, path string) {
	for deadline := time.Now().Add(2 * time.Minute); ; time.Sleep(200 * time.Millisecond) {
		err := s.call(t, http.MethodGet, path, nil)
		if err == nil {
			return
		}
		if time.Now().After(deadline) {
			log, _ := os.ReadFile(s.dir + "/log")
			t.Fatalf("%s: %v\n%s", path, err, log[max(0, len(log)-4000):])
		}
	}
}

// call counts the server's warnings as errors.
func (s apiServer) call(t *testing.T, method, path string, body []byte) error {
	certificate, err := os.ReadFile(s.dir + "/apiserver.crt")
	if err != nil {
		return err
	}
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(certificate)
	request, err := http.NewRequestWithContext(t.Context(), method, s.url+path, bytes.NewReader(body))
	testkit.Check(t, err)
	request.Header = http.Header{
		"Authorization": {"Bearer " + s.token}, "Content-Type": {"application/apply-patch+yaml"},
	}
	client := http.Client{
		Timeout:   time.Minute,
		Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, DisableKeepAlives: true},
	}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	warning := response.Header.Get("Warning")
	if response.StatusCode >= http.StatusMultipleChoices ||
		warning != "" && !strings.Contains(path, "customresourcedefinitions") {
		return fmt.Errorf("%s: %s %s %.600s", path, response.Status, warning, reply)
	}
	return err
}

var collections = map[string]string{
	"ConfigMap":                "/api/v1/namespaces/default/configmaps",
	"PersistentVolumeClaim":    "/api/v1/namespaces/default/persistentvolumeclaims",
	"Service":                  "/api/v1/namespaces/default/services",
	"Pod":                      "/api/v1/namespaces/default/pods",
	"Deployment":               "/apis/apps/v1/namespaces/default/deployments",
	"Job":                      "/apis/batch/v1/namespaces/default/jobs",
	"LeaderWorkerSet":          "/apis/leaderworkerset.x-k8s.io/v1/namespaces/default/leaderworkersets",
	"CustomResourceDefinition": "/apis/apiextensions.k8s.io/v1/customresourcedefinitions",
}

// apply sends each document as it was written, for the server's own YAML parser to read.
func (s apiServer) apply(t *testing.T, file []byte) error {
	for document := range bytes.SplitSeq(file, []byte("\n---\n")) {
		m := decode[manifest](t, document)[0]
		err := s.call(t, http.MethodPatch,
			collections[m.Kind]+"/"+m.Metadata.Name+"?fieldManager=test&fieldValidation=Strict", document)
		if err != nil {
			return err
		}
	}
	return nil
}

func (s apiServer) installLeaderWorkerSets(t *testing.T) {
	download := exec.CommandContext(t.Context(), "go", "mod", "download", "-json", "sigs.k8s.io/lws@v0.10.0")
	download.Dir = t.TempDir() // outside the module, whose go.sum stays as it is
	output := testkit.Must(download.Output())(t)
	var module struct{ Dir string }
	testkit.Check(t, json.Unmarshal(output, &module))
	definition, err := os.ReadFile(module.Dir + "/config/crd/bases/leaderworkerset.x-k8s.io_leaderworkersets.yaml")
	testkit.Check(t, err)
	testkit.Check(t, s.apply(t, definition))
	s.await(t, collections["LeaderWorkerSet"])
}
