package remote

import (
	"bufio"
	"bytes"
	"io"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"club/internal/testkit"
)

func TestAnyArgumentsArriveWhole(t *testing.T) {
	random := rand.NewChaCha8([32]byte{8})
	for size := range 100 {
		word := make([]byte, size)
		_, _ = random.Read(word)
		want := []string{string(word), "", "-"}
		var sent Request
		sent.Add(want...)
		encoded, err := sent.encode()
		testkit.Check(t, err)
		received, err := decode(encoded)
		got, _ := received.Unpack(t.TempDir())
		if diff := cmp.Diff(want, got); diff != "" || err != nil {
			t.Fatal(diff, err)
		}
	}
}

func TestTheStarterNeedsNoEscaping(t *testing.T) {
	if strings.ContainsAny(startScript, "'\\!\n") {
		t.Errorf("fish or csh would change %s", startScript)
	}
}

func TestChatterIsKeptFromTheOutput(t *testing.T) {
	var loginOutput bytes.Buffer
	from := bufio.NewReader(strings.NewReader("hello\x00\n" + greeting + "{}"))
	greeted := awaitGreeting(from, &loginOutput)
	if rest, _ := io.ReadAll(from); !greeted || loginOutput.String() != "hello\x00\n" || string(rest) != "{}" {
		t.Errorf("got %v, %q, %q", greeted, &loginOutput, rest)
	}
}

func TestAddVariant(t *testing.T) {
	for text, test := range map[string]struct {
		sent    []string
		refusal string
	}{
		"extends: dual":              {sent: []string{"extends: dual"}},
		"extends: /only/there.yaml":  {sent: []string{"extends: /only/there.yaml"}},
		"# own\nextends: own # own":  {sent: []string{"# own\nextends: ./parent/parent.yaml # own", "extends: own"}},
		`{extends: "./own.yaml"}`:    {sent: []string{"{extends: ./parent/parent.yaml}", "extends: own"}},
		"args: {template: ./t}":      {sent: []string{"args: {template: ./t}"}},
		"broken: [":                  {sent: []string{"broken: ["}},
		"extends: ./v.yaml":          {refusal: "loop"},
		"extends: ./gone.yaml":       {refusal: "gone.yaml"},
		"model: ./weights":           {refusal: "would mean nothing on rig"},
		"compose: {volumes: [.:/w]}": {refusal: "would mean nothing on rig"},
	} {
		dir := t.TempDir()
		for name, content := range map[string]string{"v.yaml": text, "own.yaml": "extends: own"} {
			testkit.WriteFile(t, filepath.Join(dir, name), content)
		}
		r := Request{Host: "rig"}
		err := r.AddVariant(filepath.Join(dir, "v.yaml"), dir)
		if test.refusal != "" {
			if err == nil || !strings.Contains(err.Error(), test.refusal) {
				t.Errorf("%s: got %v, want %s", text, err, test.refusal)
			}
			continue
		}
		var sent []string
		for _, file := range r.Files {
			sent = append(sent, string(file.Data))
		}
		if diff := cmp.Diff(test.sent, sent); diff != "" || err != nil {
			t.Errorf("%s: %v %s", text, err, diff)
		}
	}
}

func TestSentFilesStayInTheirFolder(t *testing.T) {
	r := Request{Files: []File{{Path: "../outside"}}}
	if _, err := r.Unpack(filepath.Join(t.TempDir(), "sent")); err == nil {
		t.Error("it was written")
	}
}
