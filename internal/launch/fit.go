package launch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"club/internal/engine"
	"club/internal/engine/engines"
	"club/internal/launch/fit"
	"club/internal/remedy"
	"club/internal/topology"
	"club/internal/variant"
	"club/internal/weights"
)

// recordedOn is the usable memory of the cards that the built-ins are made for,
// less what drivers differ by.
const recordedOn = 23 * topology.GiB

// hubPatience is how long FitAll waits for the Hub.
const hubPatience = 5 * time.Second

// Fit predicts a request's use of memory: on cards with that much usable
// memory, or on the rig's if card is 0. It asks the Hub about a model that is
// neither here nor built in.
func (p *Planner) Fit(ctx context.Context, request Request, card topology.Bytes) (fit.Report, error) {
	v, err := p.Resolve(ctx, request)
	switch {
	case err != nil:
		return fit.Report{}, err
	case v.GPUs.Count == 0 && request.Variant == "":
		return fit.Report{}, remedy.Attach(errors.New("there are no cards here to choose a variant by"),
			"name one, and the size of a card: club fit dual --vram 24")
	case v.GPUs.Count == 0:
		return fit.CannotTell(v.Name, "it uses no cards"), nil
	case engines.Of(v).Allocation == 0: // so the Hub is not asked in vain
		return fit.Predict(fit.Question{Variant: v})
	}
	placement := topology.Placement{Cards: make([]topology.Card, v.GPUs.Count)}
	q := fit.Question{Variant: v, Cards: slices.Repeat([]topology.Bytes{card}, v.GPUs.Count)}
	if card == 0 {
		placement, err = p.placeForFit(ctx, v)
		if err != nil {
			return fit.Report{}, remedy.Attach(err, "give the size of a card in GiB: club fit %s --vram 24",
				request.Variant)
		}
		q = p.pools().question(v, placement)
	}
	report, err := p.predictOn(&q, placement, func(w Weights) (fit.Model, error) { return p.modelAnywhere(ctx, w) })
	if err != nil {
		return fit.Report{}, err
	}
	parking, err := p.Parking(request.Park)
	countSleepers(&report, q.Variant, parking)
	return report, err
}

// predictOn gives a question the flags that its variant would get on a placement, and answers it.
func (p *Planner) predictOn(q *fit.Question, placement topology.Placement, find modelFinder) (fit.Report, error) {
	setup, err := engines.Of(q.Variant).Configure(q.Variant, placement)
	if err != nil {
		return fit.Report{}, err
	}
	all, err := WeightsOf(q.Variant, p.Store)
	if err != nil {
		return fit.Report{}, err
	}
	q.Variant.Args = setup.Args
	return predict(*q, all, find)
}

// FitAll is Fit for every variant. What keeps one from an answer is the reason in its report.
func (p *Planner) FitAll(ctx context.Context, request Request, card topology.Bytes) []fit.Report {
	planner := *p
	rig, rigErr := p.Rig(ctx)
	planner.Rig = func(context.Context) (topology.Rig, error) { return rig, rigErr }
	ctx, cancel := context.WithTimeout(ctx, hubPatience)
	defer cancel()
	return forEachVariant(p.Registry, func(name string) fit.Report {
		one := request
		one.Variant = name
		report, err := planner.Fit(ctx, one, card)
		if err != nil {
			return fit.CannotTell(name, remedy.Problems(err)[0].Text)
		}
		return report
	})
}

// Estimate predicts how a model that has no drafter or further files will use the cards of a
// placement. It is pure. A model that cannot be estimated gets the verdict Unknown, with the reason.
func Estimate(v variant.Variant, placement topology.Placement, d weights.Description) (fit.Report, error) {
	if len(placement.Cards) == 0 {
		return fit.CannotTell(v.Name, "it uses no cards"), nil
	}
	setup, err := engines.Of(v).Configure(v, placement)
	if err != nil {
		return fit.Report{}, err
	}
	v.Args = setup.Args
	q := questionOn(v, placement)
	q.Model = fit.Of(d, "the model's files")
	return fit.Predict(q)
}

// placeForFit takes cards whatever their size and link: the size is the question.
func (p *Planner) placeForFit(ctx context.Context, v variant.Variant) (topology.Placement, error) {
	rig, err := p.Rig(ctx)
	if err != nil {
		return topology.Placement{}, err
	}
	need := NeedOf(v, nil)
	placement, err := topology.Place(rig, need)
	if err != nil {
		need.MinMemory, need.NVLink = 0, false
		placement, err = topology.Place(rig, need)
	}
	if err != nil {
		return placement, fmt.Errorf("%s cannot run on this rig: %w", v.Name, err)
	}
	return placement, nil
}

// questionOn asks about a variant on some cards. A size that is unknown is 0.
func questionOn(v variant.Variant, placement topology.Placement) fit.Question {
	q := fit.Question{Variant: v, CardName: placement.Cards[0].Name}
	for _, card := range placement.Cards {
		q.Cards = append(q.Cards, fit.Usable(card))
	}
	return q
}

type modelFinder func(Weights) (fit.Model, error)

// predict completes a question with its model and drafter, and answers it.
func predict(q fit.Question, all []Weights, find modelFinder) (fit.Report, error) {
	v := q.Variant
	if slices.Min(q.Cards) <= 0 {
		return fit.CannotTell(v.Name, "the rig does not say how much memory its cards have; add --vram GIB"), nil
	}
	drafter, _ := v.Args.Object(engines.Of(v).DrafterFlag)["model"].(string)
	for _, w := range all {
		isDrafter := w.Name == DraftFile || drafter == "file:"+w.Name
		if w.Name != "" && !isDrafter {
			continue
		}
		model, err := find(w)
		switch {
		case err != nil:
			return fit.CannotTell(v.Name, fmt.Sprintf("%s: %v", w.Source, err)), nil
		case isDrafter:
			q.Draft = &model
		default:
			q.Model = model
		}
	}
	if strings.HasPrefix(drafter, "/") {
		return fit.CannotTell(v.Name, "the drafter is a path in the container, which club cannot read"), nil
	}
	return fit.Predict(q)
}

// modelHere needs no network. A model's own files outrank club's record.
func modelHere(w Weights) (fit.Model, error) {
	err := errors.New("it is not fetched yet")
	if w.Present {
		var d weights.Description
		d, err = w.Describe()
		if err == nil {
			return fit.Of(d, "the model's files on this machine"), nil
		}
	}
	if model, known := fit.Recorded(w.Source); known {
		return model, nil
	}
	return fit.Model{}, err
}

// ModelContext is the longest context that the launch's model was made for, or 0 if its files do not say.
func (l *Launch) ModelContext() int {
	model, _ := modelHere(l.Weights[0])
	return model.Context()
}

func (p *Planner) modelAnywhere(ctx context.Context, w Weights) (fit.Model, error) {
	if w.Present {
		// Half a download would look like a small model.
		if err := w.Check(); err != nil {
			if model, known := fit.Recorded(w.Source); known {
				return model, nil
			}
			return fit.Model{}, err
		}
	}
	if model, err := modelHere(w); err == nil || w.Present {
		return model, err
	}
	d, err := p.Store.Describe(ctx, w.Source)
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		err = errors.New("the Hub gave no answer in time")
	}
	if err != nil {
		return fit.Model{}, err
	}
	return fit.Of(d, "the Hub's listing of "+w.Source.String()), nil
}

// checkFit predicts the pool, and refuses a launch that is sure not to boot.
// It belongs after configure, and before the labels are rendered.
func (l *Launch) checkFit() {
	v, eng := l.Variant, l.Engine()
	if len(l.Placement.Cards) == 0 || v.Compose["command"] != nil {
		return
	}
	// The setup has the parallel sizes and the capped utilization, but its
	// drafter is a path in the container.
	v.Args = maps.Clone(l.Setup.Args)
	if drafter, set := l.Variant.Args[eng.DrafterFlag]; set {
		v.Args[eng.DrafterFlag] = drafter
	}
	q := l.pools.question(l.Variant, l.Placement)
	q.Variant = v
	report, err := predict(q, l.Weights, modelHere)
	// Under WSL2, what a card has no room to reserve goes to host memory.
	overflows := eng.Allocation == engine.Reserved && l.Placement.WSL2
	switch {
	case err != nil, report.Verdict == fit.Unknown:
	case report.Boots():
		l.Reserves = reservedBy(report, eng)
		if eng.Allocation == engine.Paged { // only then does the log give a pool to compare with
			l.PredictedPool = cmp.Or(report.EstimatedTokens, report.PoolTokens)
		}
	case report.Certain:
		err := fmt.Errorf("%s will not start: %s", v.Name, report.Reason)
		l.RefuseUnless(RuleFlags, remedy.Attach(err, "start it with: %s", report.Needs))
	case slices.Min(q.Cards) >= recordedOn && isAsShipped(v):
	case report.Close, report.Doubtful, overflows:
		l.Warn("%s may not fit: by club's estimate %s", v.Name, report.Reason)
	default:
		err := fmt.Errorf("%s will not fit: %s", v.Name, report.Reason)
		l.RefuseUnless(RuleFit, remedy.Attach(err, "%s", wayToFit(report)))
	}
}

func isAsShipped(v variant.Variant) bool {
	return v.BuiltIn && !slices.ContainsFunc(v.Values, func(value variant.Value) bool {
		key, _, _ := strings.Cut(value.Key, ".")
		return value.Outside && slices.Contains([]string{"args", "model", "image"}, key)
	})
}

func wayToFit(report fit.Report) string {
	const more = `"club fit", with the same arguments, shows where the memory goes`
	if report.Needs != "" {
		return fmt.Sprintf("start it with: %s\n%s", report.Needs, more)
	}
	if report.Shorter != "" {
		return fmt.Sprintf("use the largest context that fits: %s\n%s", report.Shorter, more)
	}
	return "no context fits: use more cards or a smaller model\n" + more
}
