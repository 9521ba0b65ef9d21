package launch

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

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
	case !engines.Of(v).Estimable:
		estimable := engines.Titles(func(e *engine.Engine) bool { return e.Estimable })
		return fit.CannotTell(v.Name, "club estimates only "+estimable+"'s use of memory, not "+v.Engine+"'s"), nil
	}
	placement := topology.Placement{Cards: make([]topology.Card, v.GPUs.Count)}
	if card == 0 {
		placement, err = p.placeForFit(ctx, v)
		if err != nil {
			return fit.Report{}, remedy.Attach(err, "give the size of a card in GiB: club fit %s --vram 24",
				request.Variant)
		}
		card = smallest(placement)
	}
	setup, err := engines.Of(v).Configure(v, placement)
	if err != nil {
		return fit.Report{}, err
	}
	all, err := WeightsOf(v, p.Store)
	if err != nil {
		return fit.Report{}, err
	}
	v.Args = setup.Args
	report, err := predict(v, card, all, func(w Weights) (fit.Model, error) { return p.modelAnywhere(ctx, w) })
	parking, parkErr := p.Parking(request.Park)
	countSleepers(&report, v, parking)
	return report, errors.Join(err, parkErr, ctx.Err())
}

// Estimate predicts how a model that has no drafter or further files will use the smallest card of a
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
	model, err := modelOf(d, "the model's files")
	if err != nil {
		return fit.CannotTell(v.Name, err.Error()), nil
	}
	return fit.Predict(fit.Question{Variant: v, Model: model, Card: smallest(placement)})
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

// smallest is the usable memory of the card that bounds the pool, or 0 if unknown.
func smallest(placement topology.Placement) topology.Bytes {
	var sizes []topology.Bytes
	for _, card := range placement.Cards {
		sizes = append(sizes, fit.Usable(card))
	}
	return slices.Min(sizes)
}

type modelFinder func(Weights) (fit.Model, error)

func predict(v variant.Variant, card topology.Bytes, all []Weights, find modelFinder) (fit.Report, error) {
	if card <= 0 {
		return fit.CannotTell(v.Name, "the rig does not say how much memory its cards have; add --vram GIB"), nil
	}
	q := fit.Question{Variant: v, Card: card}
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
			return modelOf(d, "the model's files on this machine")
		}
	}
	if model, known := fit.BuiltIn(w.Source.Repo); known {
		return model, nil
	}
	return fit.Model{}, err
}

func (p *Planner) modelAnywhere(ctx context.Context, w Weights) (fit.Model, error) {
	if w.Present {
		// Half a download would look like a small model.
		if err := w.Check(); err != nil {
			if model, known := fit.BuiltIn(w.Source.Repo); known {
				return model, nil
			}
			return fit.Model{}, err
		}
	}
	if model, err := modelHere(w); err == nil || w.Present {
		return model, err
	}
	d, err := p.Store.Describe(ctx, w.Source)
	if err != nil {
		return fit.Model{}, err
	}
	return modelOf(d, "the Hub's listing of "+w.Source.String())
}

func modelOf(d weights.Description, source string) (fit.Model, error) {
	model, err := fit.Read(d.Config, d.Bytes)
	model.Source = source
	return model, err
}

// checkFit predicts the pool, and refuses a launch that is sure not to boot.
// It belongs after configure, and before the labels are rendered.
func (l *Launch) checkFit() {
	v, eng := l.Variant, l.Engine()
	if !eng.Estimable || len(l.Placement.Cards) == 0 || v.Compose["command"] != nil {
		return
	}
	// The setup has the parallel sizes and the capped utilization, but its
	// drafter is a path in the container.
	v.Args = maps.Clone(l.Setup.Args)
	if drafter, set := l.Variant.Args[eng.DrafterFlag]; set {
		v.Args[eng.DrafterFlag] = drafter
	}
	card := smallest(l.Placement)
	report, err := predict(v, card, l.Weights, modelHere)
	if err != nil {
		return
	}
	if report.Verdict != fit.No {
		l.PredictedPool = report.PoolTokens
		return
	}
	switch {
	case report.Certain:
		err := fmt.Errorf("%s will not start: %s", v.Name, report.Reason)
		l.RefuseUnless(RuleFlags, remedy.Attach(err, "start it with: %s", report.Needs))
	case card >= recordedOn && isAsShipped(v):
	case report.Close:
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
	if context := report.Limits[0].Context; context > 0 {
		return fmt.Sprintf("use the largest context that fits: --set max-model-len=%d\n%s", context, more)
	}
	return "no context fits: use more cards or a smaller model\n" + more
}
