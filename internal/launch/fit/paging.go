package fit

import (
	"cmp"
	"math"
	"slices"
)

// TurboQuant leaves the first two and last two layers of a model that is not
// hybrid in 16 bits.
const boundaryLayers = 4

// paging is how vLLM cuts up a pool (v1/core/kv_cache_utils.py). All layers
// have pages of one size. Like layers form groups of one size, padded if need
// be, and a block is one page for each layer of a group.
type paging struct {
	server
	caches      []cache
	page, group float64
	// blockTokens is what a page holds of the layers that take most.
	blockTokens float64
}

// cache is a set of layers that vLLM treats alike.
type cache struct{ layers, tokenBytes, window float64 }

func (s server) paging() paging {
	p := paging{server: s}
	for i, a := range s.attention {
		c := cache{a.layers, s.kv().tokenBytes(a, s.tensor), a.window}
		if s.mtp && i == 0 {
			c.layers += max(1, s.mtpLayers)
		}
		if s.kv().turboQuant && s.recurrent.layers == 0 {
			c.tokenBytes += (kv16.tokenBytes(a, s.tensor) - c.tokenBytes) * min(1, boundaryLayers/c.layers)
		}
		p.add(c)
	}
	if s.draft != nil {
		for _, a := range s.draft.attention {
			p.add(cache{a.layers, s.kv().tokenBytes(a, s.tensor), a.window})
		}
	}
	// An attention page grows until it is as large as a recurrent state.
	growth := max(1, math.Ceil(s.stateBytes()/p.page))
	p.page, p.blockTokens = growth*p.page, growth*s.leastBlock
	p.group = p.groupSize()
	return p
}

func (p *paging) add(c cache) {
	p.page = max(p.page, p.leastBlock*c.tokenBytes)
	i := slices.IndexFunc(p.caches, func(o cache) bool { return o.tokenBytes == c.tokenBytes && o.window == c.window })
	if i < 0 {
		p.caches = append(p.caches, c)
	} else {
		p.caches[i].layers += c.layers
	}
}

func (p paging) groupSize() float64 {
	var counts []float64
	for _, c := range p.caches {
		counts = append(counts, c.layers)
	}
	if p.recurrent.layers > 0 {
		counts = append(counts, p.recurrent.layers)
	}
	fewest, most := slices.Min(counts), slices.Max(counts)
	if most < 1.5*fewest {
		return most
	}
	return fewest
}

var elementBytes = map[string]float64{"float32": 4, "float16": half, "bfloat16": half}

func (s server) stateBytes() float64 {
	r := s.recurrent
	element := cmp.Or(elementBytes[s.args.Text("mamba-ssm-cache-dtype")], r.stateBytes)
	return (r.state*element + r.convWidth*(r.convHistory+s.depth)*half) / s.tensor
}

// blockBytes is a block's size on the card that has the most layers.
func (p paging) blockBytes() float64 { return p.page * math.Ceil(p.group/p.stages) }

// blocksFor is what one sequence of that many tokens takes.
func (p paging) blocksFor(context int) float64 {
	tokens := float64(context)
	blocks := math.Ceil(p.recurrent.layers/p.group) * p.statesFor(tokens)
	for _, c := range p.caches {
		perPage := math.Floor(p.page/c.tokenBytes + 1e-9)
		pages := math.Ceil(tokens / perPage)
		if c.window > 0 && !p.args.Flag("disable-hybrid-kv-cache-manager", false) {
			pages = math.Ceil(min(tokens, c.window-1+p.inFlight())/perPage) + 1
		}
		blocks += math.Ceil(c.layers/p.group) * pages
	}
	return blocks
}

// inFlight is the tokens that a sliding window holds beyond its length.
func (s server) inFlight() float64 {
	if s.since(27) && s.args.Flag("async-scheduling", true) {
		return s.batch * max(2, s.stages)
	}
	return s.batch
}

// statesFor is the copies of its recurrent state that a sequence needs: one,
// one for each draft token, and those that the prefix cache keeps.
func (p paging) statesFor(tokens float64) float64 {
	switch p.cacheMode() {
	case "none":
		return 1 + p.depth
	case "all":
		return math.Ceil(tokens*p.caches[0].tokenBytes/p.page) + p.depth
	}
	return 2 + p.depth
}

// cacheMode is the mamba-cache-mode that vLLM settles on.
func (s server) cacheMode() string {
	if !s.args.Flag("enable-prefix-caching", s.since(29)) {
		return "none"
	}
	asked := cmp.Or(s.args.Text("mamba-cache-mode"), "none")
	if s.recurrent.mamba2 && (asked == "all" || asked == "none" && !s.since(29)) {
		return "all"
	}
	return "align"
}
