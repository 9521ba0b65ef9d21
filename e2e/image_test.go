package e2e

import (
	"strings"
	"testing"
)

// otherStandin makes an image of the stand-in under a tag of the user's own.
func (u *user) otherStandin(tag string, changes ...string) string {
	name, _, _ := strings.Cut(standinImage, ":")
	name += "-" + u.slot + ":" + tag
	u.check(importStandin(u.Context(), name, changes...))
	u.Cleanup(func() {
		u.removeEverything()
		removeImage(name)
	})
	return name
}

func TestANewerImageIsKeptAndABadOneIsUndone(t *testing.T) {
	u := newUser(t)
	newer, bad := u.otherStandin("v0.29.0"), u.otherStandin("v0.30.0", "ENV STANDIN_EXIT=1")
	u.run(0, "pull", "a", "--image", newer).says(newer)
	u.run(0, "pull", "--image="+newer, "a").says(newer)
	u.run(0, "pull", "--image", newer, "a").says(newer)
	u.run(0, "pull", "--image", "a").says(standinImage)
	u.run(0, "render", "a", "--set", "image="+newer).says("image: "+newer, "not checked against "+newer)

	u.run(0, "up", "b", "--image", newer)
	u.run(1, "up", "b", "--image", bad)
	u.wantServing("b")
	u.run(0, "new", "next", "--from-running").says("image: " + newer)

	u.run(2, "rm", "b").says("parent of next")
	u.run(0, "rm", "next").says("Its weights stay in " + u.path("model"))
	u.run(2, "rm", "b").says("b is running", "club down --slot "+u.slot)
}
