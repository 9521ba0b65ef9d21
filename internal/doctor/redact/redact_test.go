package redact_test

import (
	"fmt"
	"math/rand/v2"
	"net"
	"net/netip"
	"strings"
	"testing"

	"club/internal/doctor/redact"
)

var alice = redact.Redactor{
	Names:   []string{"alice", "attic-box", ""},
	Secrets: []string{"open sesame", "k9"}, Folders: []string{"/big disk/", "/"},
}

func TestPrivatePartsGo(t *testing.T) {
	for text, want := range map[string]string{
		"Alice's rig, alice@attic-box.":           "[name]'s rig, [name]@[name].",
		"in /home/bob/models/x.gguf.":             "in [path].",
		"file:///home/bob/x ~/x ~bob/y":           "file://[path] [path] [path]",
		`/big disk/a/b and C:\Users\Bob\x`:        "[path] and [path]",
		"-v /mnt/tank:/srv/x:ro":                  "-v [path]:[path]:ro",
		"dial 192.168.1.20:8000, 10.0.0.1.":       "dial [address]:8000, [address].",
		"http://12.8.0.1/v1 and 81.2.69.160":      "http://[address]/v1 and [address]",
		"[2001:db8::7]:80 inet6:fe80::1 fd00::2:": "[[address]]:80 inet6:[address] [address]:",
		"aa:bb:cc:00:11:22 bob@example.org":       "[address] [address]",
		"nas.lan and rig.tail12.ts.net":           "[address] and [address]",
		"GPU-5f1c0de2-aaaa-bbbb-cccc-0123456789":  "GPU-[uuid]",
		"hf_abcdefghijklmnopqrstuvwx":             "[hidden]",
		"hf_oauth_eyJhbGci.eyJzY29w.a-b_c.":       "[hidden].",
		"Authorization: Bearer abc.def":           "Authorization: Bearer [hidden]",
		"MY_TOKEN=abc http://me:pw@proxy:3128":    "MY_TOKEN=[hidden] http://[hidden]@proxy:3128",
		"xopen sesamey, k9, k99":                  "x[hidden]y, [hidden], k99",
	} {
		if got := alice.Text(text); got != want {
			t.Errorf("%q\n got %q\nwant %q", text, got, want)
		}
	}
}

var harmless = []string{
	"580.178.04", "12.8.0.1", "cuDNN 10.3.0.26", "5.15.167.4-microsoft-standard-WSL2", "1.2.3.4.5",
	"00000000:01:00.0", "12:30:45", "http://127.0.0.1:8010/v1/models", "[::1]:8000", "0.0.0.0", "std::bad_alloc",
	"/v1/chat/completions", "/health", "70/90", "n/a", "org/name@23a40b0b", "vllm/vllm-openai:v0.25.1",
	"ghcr.io/ggml-org/llama.cpp:server", "hf_transfer", "max_tokens=5", "${HF_TOKEN:?}", "dual", "dual-nvlink", "a",
	"root", "AI", "chain", "max-model-len", "malice", "GPU-aware", "llama.cpp", "https://example.org/a/b",
}

func TestOrdinaryNamesGoOnlyWhereTheyAreNames(t *testing.T) {
	for _, name := range []string{"a", "ai", "root", "dual", "max", "llama"} {
		r := redact.Redactor{Names: []string{name}, Folders: []string{"/" + name}}
		text := strings.Join(harmless, " ")
		if got := r.Text(text); got != text {
			t.Errorf("as %s, got %s", name, got)
		}
		if got := r.Text(fmt.Sprintf("%s@pc /home/%[1]s /%[1]s/x", name)); got != "[name]@pc [path] [path]" {
			t.Errorf("as %s, got %s", name, got)
		}
	}
}

func TestInRandomTextsThePrivatePartsGoAndNothingElse(t *testing.T) {
	for seed := range uint64(500) {
		random := rand.New(rand.NewPCG(seed, 0))
		bytes := func(n int) (data []byte) {
			for range n {
				data = append(data, byte(random.UintN(256)))
			}
			return data
		}
		name, secret := fmt.Sprintf("u%x", bytes(3)), fmt.Sprintf("%x!", bytes(8))
		private := [][2]string{
			{name, "[name]"}, {secret, "[hidden]"},
			{"/home/" + name + "/x", "[path]"}, {name + "@example.org", "[address]"},
			{fmt.Sprintf("hf_%x", bytes(17)), "[hidden]"}, {fmt.Sprintf("GPU-%x-%x", bytes(4), bytes(2)), "GPU-[uuid]"},
			{net.HardwareAddr(bytes(6)).String(), "[address]"},
			{netip.AddrFrom16([16]byte(bytes(16))).String(), "[address]"},
			{net.IP(append([]byte{byte(20 + random.UintN(100))}, bytes(3)...)).String(), "[address]"},
		}
		var text, want string
		for range 12 {
			part := private[random.IntN(len(private))]
			if random.IntN(2) == 0 {
				word := harmless[random.IntN(len(harmless))]
				part = [2]string{word, word}
			}
			frame := []string{"%s ", "%s, ", "(%s) ", `"%s" `, "%s.\n", "x=%s\t"}[random.IntN(6)]
			text, want = text+fmt.Sprintf(frame, part[0]), want+fmt.Sprintf(frame, part[1])
		}
		r := redact.Redactor{Names: []string{name}, Secrets: []string{secret}}
		if got := r.Text(text); got != want || r.Finds(got) {
			t.Fatalf("seed %d: %q\n got %q\nwant %q", seed, text, got, want)
		}
	}
}
