package launch

import (
	"context"
	"fmt"
	"time"

	"club/internal/docker"
	"club/internal/engine"
	"club/internal/engine/flags"
	"club/internal/host"
	"club/internal/progress"
)

// Docker is what planning asks of this machine's Docker. None of it changes anything.
type Docker interface {
	Image(ctx context.Context, name string) (docker.Image, error)
	Ask(ctx context.Context, image string, command ...string) ([]byte, error)
	MissingExternals(ctx context.Context, spec docker.Spec) []error
}

// Local plans a launch that is to start on this machine, and so also looks into
// its image and at its files. What it learns stays in memory until Save.
type Local struct {
	planner *Planner
	docker  Docker
	report  progress.Sink

	// answers are what images said of their flags, by image ID. Asking can take minutes.
	answers map[string]flags.Answer
	// unsaved writes what the last plan learned.
	unsaved []func() error
}

// Local returns a planner for one command's launch on this machine.
func (p *Planner) Local(client Docker, report progress.Sink) *Local {
	return &Local{planner: p, docker: client, report: report, answers: map[string]flags.Answer{}}
}

// Plan is Planner.Plan with every check that does not depend on what runs now.
func (m *Local) Plan(
	ctx context.Context, request Request, info docker.Info, containers []docker.Listing,
) (*Launch, error) {
	planner := *m.planner
	planner.Host = func(context.Context) Host { return planner.HostOf(info, containers) }
	l, err := planner.locate(ctx, request)
	if err != nil {
		return nil, err
	}
	l.Image, err = m.docker.Image(ctx, l.Variant.Image)
	if err != nil {
		return nil, err
	}
	l.Refuse(m.applyPatches(ctx, l))
	if err := l.complete(ctx); err != nil {
		return nil, err
	}
	l.checkFlags(m.catalog(ctx, l))
	l.advise()

	l.checkWeights()
	l.checkPaths()
	l.Refuse(m.docker.MissingExternals(ctx, l.Spec)...)
	l.checkDockerDisks(info, host.FreeDisk)
	planner.checkRoomForWeights(ctx, l)
	l.checkGPURuntime(info)
	l.checkDriver()
	return l, ctx.Err()
}

// Save stores the patched files, which the launch mounts, and the image's flags.
func (m *Local) Save() error {
	saves := m.unsaved
	m.unsaved = nil
	for _, save := range saves {
		if err := save(); err != nil {
			return err
		}
	}
	return nil
}

// catalog returns the best account of the image's flags, or nil.
func (m *Local) catalog(ctx context.Context, l *Launch) *flags.Catalog {
	embedded := l.embeddedFlags()
	if l.Image.ID == "" || l.Engine().Flags.Read == nil || embedded != nil && !embedded.Approximate {
		return embedded
	}
	answer := m.flagsOf(ctx, l.Engine(), l.Image.ID)
	if answer.Catalog == nil {
		l.Warn("%s could not list its flags, so a wrong one may show only at boot: %s", l.Variant.Image, answer.Failure)
		return embedded
	}
	answer.Catalog.Source = l.Variant.Image
	return answer.Catalog
}

// askTimeout covers importing vLLM from a cold disk.
const askTimeout = 3 * time.Minute

func (m *Local) flagsOf(ctx context.Context, eng *engine.Engine, imageID string) flags.Answer {
	cache := flags.Cache{Dir: m.planner.CacheDir}
	if answer, known := m.answers[imageID]; known {
		return answer
	}
	if answer, known := cache.Load(eng.Name, imageID); known {
		return answer
	}

	m.report.Step("Asking the image for its flags")
	tooSlow := fmt.Errorf("it gave no answer in %.0f minutes", askTimeout.Minutes())
	ctx, cancel := context.WithTimeoutCause(ctx, askTimeout, tooSlow)
	defer cancel()
	catalog, err := eng.Flags.Ask(ctx, flags.Runner(inImage(m.docker, imageID)))
	answer := flags.Answer{Catalog: catalog}
	if err != nil {
		answer = flags.Answer{Failure: err.Error()}
	}
	m.answers[imageID] = answer
	if ctx.Err() != nil {
		return answer
	}
	m.unsaved = append(m.unsaved, func() error {
		if err := cache.Save(eng.Name, imageID, answer); err != nil {
			m.report.Warn("could not save the image's flags: %v", err) // it is only asked again
		}
		return nil
	})
	// A refusal marks the current step as failed, which the asking has not.
	m.report.Step("Checking the plan")
	return answer
}
