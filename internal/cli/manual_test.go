package cli

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mattn/go-shellwords"

	"club/internal/cli/ui"
	"club/internal/testkit"
)

func manual(t *testing.T) map[string]string {
	t.Helper()
	docs, _ := filepath.Glob("../../docs/*.md")
	pages := map[string]string{}
	for _, path := range append(docs, "../../README.md", "../../CONTRIBUTING.md") {
		pages[path] = string(testkit.Must(os.ReadFile(path))(t))
	}
	return pages
}

func TestEveryCommandInTheManualParses(t *testing.T) {
	example := regexp.MustCompile(`(?m)(?:^|^\$ |\| )club ((?:[^#|>\n"']|"[^"\n]*"|'[^'\n]*')+)`)
	checked := 0
	for path, page := range manual(t) {
		for _, block := range regexp.MustCompile("(?s)```(?:sh|console)\n.*?```").FindAllString(page, -1) {
			for _, match := range example.FindAllStringSubmatch(strings.ReplaceAll(block, "\\\n", " "), -1) {
				words, _ := shellwords.Parse(match[1])
				root := newApp(ui.New(nil, io.Discard, io.Discard)).rootCommand()
				root.InitDefaultCompletionCmd()
				cmd, rest, err := root.Find(words)
				cmd.InitDefaultHelpFlag()
				if err == nil {
					err = cmd.ParseFlags(rest)
				}
				if err == nil {
					err = cmd.ValidateArgs(cmd.Flags().Args())
				}
				checked++
				if err != nil {
					t.Errorf("%s: club %s: %v", path, match[1], err)
				}
			}
		}
	}
	if checked < 50 {
		t.Errorf("found only %d commands", checked)
	}
}

func TestEveryLinkInTheManualLeadsSomewhere(t *testing.T) {
	pages := manual(t)
	for path, page := range pages {
		for _, link := range regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`).FindAllStringSubmatch(page, -1) {
			target := path
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(path), link[1])
			}
			_, err := os.Stat(target)
			if err != nil || link[2] != "" && !slices.Contains(anchors(pages[target]), link[2]) {
				t.Errorf("%s: %s leads nowhere", path, link[0])
			}
		}
		name := filepath.Base(path)
		if name != "README.md" && !strings.Contains(pages["../../README.md"], name+")") {
			t.Errorf("the README does not lead to %s", name)
		}
	}
}

func anchors(page string) (all []string) {
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(page, -1) {
		dashed := strings.ReplaceAll(strings.ToLower(heading[1]), " ", "-")
		all = append(all, regexp.MustCompile(`[^\w-]`).ReplaceAllString(dashed, ""))
	}
	return all
}
