package kube

import (
	"fmt"
	"slices"

	"club/internal/engine"
	"club/internal/engine/engines"
	"club/internal/launch"
	"club/internal/remedy"
	"club/internal/topology"
	"club/internal/variant"
)

// placeOnNodes divides the variant's cards evenly among machines that are alike.
func placeOnNodes(l *launch.Launch, node *topology.Rig, nodes int) (err error) {
	v := l.Variant
	if err := checkSpread(v, nodes); err != nil || v.GPUs.Count == 0 {
		return err
	}
	need := launch.NeedOf(v, nil)
	need.Count /= nodes
	l.Rig = assumedNode(need)
	if node != nil {
		l.Rig = *node
	}
	l.Placement, err = topology.Place(l.Rig, need)
	if err != nil {
		return fmt.Errorf("%s cannot run on such a node: %w", v.Name, err)
	}
	l.Link = l.Placement.Link
	if node != nil {
		l.Warnings = append(l.Warnings, l.Placement.Warnings...)
	}
	if nodes > 1 {
		l.Placement.Cards = slices.Repeat(l.Placement.Cards, nodes)
		l.Placement.AllReduce = topology.AllReduce{Mode: topology.AllReduceOff, Reason: "it does not cross machines"}
	}
	return nil
}

func checkSpread(v variant.Variant, nodes int) error {
	spanning := engines.Of(v).Nodes
	switch {
	case nodes == 1:
		return nil
	case spanning == nil:
		able := engines.Titles(func(e *engine.Engine) bool { return e.Nodes != nil })
		return remedy.Attach(fmt.Errorf("--nodes is for %s, and %s runs %s", able, v.Name, v.Engine),
			"for more servers, use --replicas")
	case v.GPUs.Count == 0 || v.GPUs.Count%nodes != 0:
		err := v.Errorf("gpus.count", "gpus.count is %d, which cannot be divided among %d nodes", v.GPUs.Count, nodes)
		return remedy.Attach(err, "set gpus.count to the cards of all nodes together; for more servers, use --replicas")
	case v.GPUs.Link != "":
		err := v.Errorf("gpus.link", "%s needs NVLink between all its cards, so they must be in one machine", v.Name)
		return remedy.Attach(err, "drop --nodes")
	}
	for _, name := range spanning.Reserved {
		if _, set := v.Args[name]; set {
			err := v.Errorf("args."+name, "%s cannot go with --nodes, which sets up the machines itself", name)
			return remedy.Attach(err, "add: --set %s=null", name)
		}
	}
	return nil
}

// assumedNode has plain PCIe, whose settings work anywhere, unless more is asked for.
func assumedNode(need topology.Need) topology.Rig {
	kind := "pcie"
	if need.NVLink || need.Link == topology.LinkNVLink {
		kind = "nvlink"
	}
	examples := topology.Examples(need.Count, max(need.MinMemory, 24*topology.GiB))
	rig := examples[slices.IndexFunc(examples, func(e topology.Example) bool { return e.Name == kind })].Rig
	if need.Link == topology.LinkP2P {
		for i := range rig.Pairs {
			rig.Pairs[i].PeerAccess = new(true)
		}
	}
	return rig
}

// nodeNotes says what the scheduler does not know to look for.
func nodeNotes(l *launch.Launch, nodes int) []string {
	var notes []string
	gpus := l.Variant.GPUs
	if gpus.Count > 0 && gpus.MinMemoryGiB > 0 {
		const unchecked = "Each card must have %g GiB. The scheduler does not check that."
		notes = append(notes, fmt.Sprintf(unchecked, gpus.MinMemoryGiB))
	}
	const needs = "Link: %s. The nodes must have %s between a pod's cards; keep it on those with a nodeSelector."
	switch {
	case gpus.Count/nodes < 2 || l.Engine().Link == nil:
	case l.Link == topology.LinkKindPCIe:
		notes = append(notes, "Link: pcie, which is safe on any node. For a faster one, render with --link or --rig.")
	case l.Link == topology.LinkKindP2P:
		notes = append(notes, fmt.Sprintf(needs, l.Link, "working peer access"))
	default:
		notes = append(notes, fmt.Sprintf(needs, l.Link, "NVLink"))
	}
	return notes
}
