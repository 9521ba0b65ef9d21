package verify

import (
	"context"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
)

func TestNoMorePartsRunThanThereAreStreams(t *testing.T) {
	for _, streams := range []int{1, 2, 4} {
		synctest.Test(t, func(t *testing.T) {
			var running atomic.Int64
			release := make(chan struct{})
			hold := part(func(context.Context) (string, error) {
				running.Add(1)
				<-release
				return "held", nil
			})
			three := slices.Repeat([]part{hold}, 3)
			checks := []check{{name: "a", parts: three}, {name: "b", parts: three}}
			go newRunner(nil).runSideBySide(t.Context(), streams, checks)
			synctest.Wait()
			if got := int(running.Load()); got != streams {
				t.Errorf("%d parts run on %d streams", got, streams)
			}
			close(release)
		})
	}
}
