package state

import (
	"maps"
	"os"
	"time"

	"club/internal/switcher/park"
	"club/internal/topology"
	"club/internal/verify"
)

// Parking is the last time that a container was parked.
type Parking struct {
	Format int       `json:"format"`
	Time   time.Time `json:"time"`
	// Started is when the container started. The record says nothing of a later run.
	Started time.Time `json:"started"`
	Way     park.Way  `json:"way"`
	// Setup names the image and the rig, for Distrusted.
	Setup string `json:"setup"`
	// Slept is whether it has slept in this run. PyTorch keeps the host memory of one sleep for the next.
	Slept bool `json:"slept,omitempty"`
	// Away is set before anything is done to the container, and until its return is proved.
	Away      bool           `json:"away"`
	Witness   verify.Witness `json:"witness"`
	HostBytes topology.Bytes `json:"host_bytes"`
}

// Parking returns the record of one run of a container. One that cannot be read counts as missing.
func (s Store) Parking(containerID string, started time.Time) (Parking, bool) {
	var record Parking
	if err := read(s.parkingPath(containerID), &record); err != nil || !record.Started.Equal(started) {
		return Parking{}, false
	}
	return record, true
}

// SaveParking stores a container's record.
func (s Store) SaveParking(containerID string, record Parking) error {
	record.Format = Format
	return write(s.parkingPath(containerID), record)
}

// ForgetParking drops a container's record.
func (s Store) ForgetParking(containerID string) {
	_ = os.Remove(s.parkingPath(containerID)) // left behind, it is only clutter
}

func (s Store) parkingPath(containerID string) string { return s.path("parking", containerID+".json") }

// Distrust holds the ways of parking that have failed with one image on one rig, and how.
type Distrust map[park.Way]string

type distrustRecord struct {
	Format int      `json:"format"`
	Setup  string   `json:"setup"`
	Ways   Distrust `json:"ways"`
}

// Distrusted returns the ways that have failed on a setup.
func (s Store) Distrusted(setup string) Distrust {
	var record distrustRecord
	if err := read(s.distrustPath(setup), &record); err != nil {
		return nil
	}
	return record.Ways
}

// AddDistrust notes that a way has failed on a setup.
func (s Store) AddDistrust(setup string, way park.Way, how string) error {
	record := distrustRecord{Format: Format, Setup: setup, Ways: Distrust{way: how}}
	maps.Copy(record.Ways, s.Distrusted(setup))
	return write(s.distrustPath(setup), record)
}

// ForgetDistrust gives every way another chance, on every setup.
func (s Store) ForgetDistrust() error { return os.RemoveAll(s.path("distrust")) }

func (s Store) distrustPath(setup string) string { return s.pathFor("distrust", setup) }
