package vllm

import (
	"slices"
	"strings"

	"club/internal/engine"
	"club/internal/remedy"
	"club/internal/topology"
	"club/internal/variant"
)

const (
	ncclLevel        = "NCCL_P2P_LEVEL"
	ncclDisable      = "NCCL_P2P_DISABLE"
	disableAllReduce = "disable-custom-all-reduce"
	allocator        = "PYTORCH_CUDA_ALLOC_CONF"
	// PyTorch reads this newer name too.
	allocatorSynonym = "PYTORCH_ALLOC_CONF"
	expandable       = "expandable_segments:"
	maxSplit         = "max_split_size_mb:"
	usualSplit       = maxSplit + "512"
)

var link = &engine.Link{
	Flag:            disableAllReduce,
	Variables:       []string{ncclDisable, ncclLevel, "NVLINK_MODE"},
	SharedVariables: []string{allocator, allocatorSynonym},
	OwnOptions:      ownOptions,
}

// applyLink sets NCCL, custom all-reduce and the allocator together. What the
// user set wins, except for the one pairing that crashes.
func applyLink(s *engine.Setup, v variant.Variant, placement topology.Placement) error {
	if err := setNCCL(s, v, placement.NCCL); err != nil {
		return err
	}
	setAllReduce(s, placement)
	setAllocator(s, placement.Allocator)
	return nil
}

func setNCCL(s *engine.Setup, v variant.Variant, detected topology.Setting) error {
	if s.Env[ncclDisable] == "0" && s.Env[ncclLevel] != "" {
		delete(s.Env, ncclDisable) // NCCL's default, so it contradicts nothing
	}
	var chosen []string
	for _, name := range []string{ncclLevel, ncclDisable} {
		if s.Env[name] == "" {
			delete(s.Env, name)
		} else {
			chosen = append(chosen, name)
		}
	}
	switch {
	case len(chosen) == 2:
		err := v.Errorf("env."+ncclLevel, "%s and %s are both set, and contradict each other", ncclLevel, ncclDisable)
		return remedy.Attach(err, "remove both to let club choose, or keep one")
	case len(chosen) == 1:
		s.Reasons[chosen[0]] = "your setting, in place of detection"
		if detected.Name != "" && s.Env[detected.Name] != detected.Value {
			s.Warn("your %s=%s is used in place of the detected %s=%s",
				chosen[0], s.Env[chosen[0]], detected.Name, detected.Value)
		}
	case detected.Name != "":
		s.Env[detected.Name] = detected.Value
		s.Reasons[detected.Name] = detected.Reason
	}
	return nil
}

func setAllReduce(s *engine.Setup, placement topology.Placement) {
	mode := placement.AllReduce.Mode
	_, chosen := s.Args[disableAllReduce]
	if !chosen && mode == topology.AllReduceOff {
		s.Args[disableAllReduce] = true
		s.Reasons["--"+disableAllReduce] = placement.AllReduce.Reason
	}
	possible := mode == topology.AllReduceOn || mode == topology.AllReduceOff || mode == topology.AllReduceEngineDecides
	s.CustomAllReduce = possible && !s.Args.Flag(disableAllReduce, false) && s.Args.Text("tensor-parallel-size") != "1"
}

// setAllocator changes only the token that the link decides.
func setAllocator(s *engine.Setup, detected topology.Allocator) {
	var tokens []string
	var asked string
	written := strings.Join(strings.Fields(s.Env[allocatorSynonym]+","+s.Env[allocator]), "")
	for token := range strings.SplitSeq(written, ",") {
		if strings.HasPrefix(token, expandable) {
			asked = token[len(expandable):]
		} else if token != "" {
			tokens = append(tokens, token)
		}
	}
	if !slices.ContainsFunc(tokens, func(token string) bool { return strings.HasPrefix(token, maxSplit) }) {
		tokens = append(tokens, usualSplit)
	}

	value, reason := detected.ExpandableSegments, detected.Reason
	if value == "True" && s.CustomAllReduce {
		value, reason = "", "expandable segments crash custom all-reduce, which you turned on"
	}
	if strings.EqualFold(asked, "False") {
		value, reason = "False", "your setting, in place of detection"
	} else if asked != "" && value != "True" {
		s.Warn("your %s%s is left out: %s", expandable, asked, reason)
	}
	if value != "" {
		tokens = slices.Insert(tokens, 0, expandable+value)
	}
	delete(s.Env, allocatorSynonym)
	s.Env[allocator] = strings.Join(tokens, ",")
	s.Reasons[allocator] = reason
}

// ownOptions returns the options that setAllocator does not decide.
func ownOptions(value string) string {
	options := strings.FieldsFunc(value, func(r rune) bool { return r == ',' || r == ' ' || r == '"' })
	return strings.Join(slices.DeleteFunc(options, func(option string) bool {
		return strings.HasPrefix(option, expandable) || option == usualSplit
	}), ",")
}

// contradictsLink reports whether a line of vLLM's log says that custom
// all-reduce is off where the plan has it on, or the reverse.
func contradictsLink(line string, customAllReduce bool) bool {
	if customAllReduce {
		return strings.Contains(line, "Custom allreduce is disabled")
	}
	active, _, found := strings.Cut(line, " all-reduce backends (in dispatch order)")
	return found && strings.Contains(active, "'CUSTOM'")
}
