package switcher

import (
	"testing"

	"club/internal/launch"
	"club/internal/testkit"
)

func TestALaunchsHintsAreAmongItsNotes(t *testing.T) {
	hints := []string{"the prefix cache is off"}
	testkit.Equal(t, hints, notesOf(&launch.Launch{Hints: hints}))
}
