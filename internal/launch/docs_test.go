package launch_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"club/internal/testkit"
	"club/internal/variant"
)

func TestTheManualsExamplesWork(t *testing.T) {
	page := testkit.Must(os.ReadFile("../../docs/variants.md"))(t)
	examples := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(string(page), -1)
	if len(examples) == 0 {
		t.Fatal("the page has no examples")
	}
	for _, example := range examples {
		m := mine(example[1])
		text := example[1]
		if strings.Contains(text, "extends:") {
			m.files["variants/mine.yaml"] = text
		} else if strings.Contains(text, "variants:") {
			m.files = map[string]string{"variants/mine.yaml": "extends: dual", "override.yaml": text}
		}
		l, _ := m.launch(t, "mine", variant.Overrides{})
		wantWarning(t, l, "")
	}
}
