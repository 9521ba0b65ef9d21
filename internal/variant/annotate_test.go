package variant_test

import (
	"testing"

	"club/internal/testkit"
	"club/internal/variant"
)

func TestACommentCannotBecomeAKey(t *testing.T) {
	file := variant.Annotate([]byte("image: a\nargs:\n  list: [1]\n"), map[string]string{
		"image":          "one\nport: 1\rbind: x\u2028\x1b[2J",
		"engine":         "the default",
		"args.list":      "a list",
		"args.list.deep": "not a map",
		"args.parser":    "it needs none",
	})
	testkit.Equal(t, `# one port: 1 bind: x [2J
image: a
args:
  # a list
  list: [1]

# No list.deep: not a map
# No parser: it needs none
`, string(file))
}
