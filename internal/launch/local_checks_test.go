package launch

import (
	"fmt"
	"testing"

	"github.com/docker/go-units"

	"club/internal/docker"
	"club/internal/testkit"
)

func TestEachOfDockersDisksIsHeldToWhatItGets(t *testing.T) {
	check := func(volumes, images int64) string {
		free := map[string]int64{"/volumes": volumes * units.GiB, "/images": images * units.GiB}
		l := &Launch{Identity: Identity{Cards: []string{"0"}}}
		l.checkDockerDisks(docker.Info{VolumeDir: "/volumes", ImageDir: "/images"},
			func(dir string) (int64, bool) { return free[dir], true })
		return fmt.Sprint(l.Err(), l.Warnings)
	}
	testkit.Equal(t, "<nil> []", check(5, 500))
	testkit.Contains(t, check(500, 5), "/images has 5GiB free, which may be too little for the image")
	testkit.Contains(t, check(500, 0), "/images has only 0B")
	testkit.Equal(t, "the disk that holds /volumes has only 0B free []", check(0, 0))
}
