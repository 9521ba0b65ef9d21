package importer

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"club/internal/variant"
)

const (
	cdiPrefix      = "nvidia.com/gpu="
	tensorParallel = "tensor-parallel-size"
)

var cardID = regexp.MustCompile(`^(\d+|GPU-[\w-]+)$`)

// cardRequest is what a service asked Docker for.
type cardRequest struct {
	asked bool
	count int
	ids   []string
}

// takeCards decides how many cards the variant needs, and which.
func (c *conversion) takeCards() {
	request := c.takeCardRequest()
	c.granted = request.ids
	request.narrow(c.takeCardList("NVIDIA_VISIBLE_DEVICES"), false)
	if visible := "CUDA_VISIBLE_DEVICES"; c.rendered == nil {
		request.narrow(c.takeCardList(visible), true)
	} else if !c.rendered.hadVariable(visible) {
		delete(c.env, visible)
	}
	if !c.rendered.hadVariable("CUDA_DEVICE_ORDER") {
		delete(c.env, "CUDA_DEVICE_ORDER") // club numbers cards as nvidia-smi does
	}

	offered := cmp.Or(len(request.ids), request.count)
	if c.v.Engine == variant.VLLM {
		c.v.GPUs.Count = c.vllmCards(request.asked, offered)
	} else {
		c.v.GPUs.Count = c.llamaCards(request.asked, offered)
	}
	if count := c.v.GPUs.Count; count > 0 && len(request.ids) >= count {
		c.v.GPUs.Cards = request.ids[:count]
	} else if len(request.ids) > 0 {
		c.leaveOut("the choice of cards %s, since the flags need %d", strings.Join(request.ids, ","), count)
	}
}

func (c *conversion) vllmCards(asked bool, offered int) int {
	if !asked && (strings.Contains(text(c.keys["image"]), "cpu") || c.rendered != nil) || c.v.Args.Text("device") == "cpu" {
		return 0
	}
	size := func(flag string) int {
		n, _ := strconv.Atoi(c.v.Args.Text(flag))
		return max(1, n)
	}
	count := size(tensorParallel) * size("pipeline-parallel-size") * size("data-parallel-size")
	if c.rendered != nil && offered > count {
		return offered
	}
	delete(c.v.Args, tensorParallel) // the count sets it
	return count
}

func (c *conversion) llamaCards(asked bool, offered int) int {
	split := strings.FieldsFunc(c.v.Args.Text("tensor-split"), func(r rune) bool { return r == ',' || r == '/' })
	switch {
	case !asked && (!c.onHost || c.v.Args.Text("n-gpu-layers") == "0"):
		return 0
	case offered == 0 && c.rendered != nil:
		return max(1, c.rendered.Variant.GPUs.Count)
	case offered+len(split) == 0:
		c.assume("llama.cpp could use every card, and now gets one: raise gpus.count if the model needs more")
	}
	return cmp.Or(offered, len(split), 1)
}

func (c *conversion) takeCardRequest() (request cardRequest) {
	if c.keys["runtime"] == "nvidia" && !c.rendered.hadKey("runtime") {
		request.asked = take(c.keys, "runtime") != nil
	}
	reserved := take(asMap(at(c.keys, "deploy", "resources", "reservations")), "devices")
	for _, device := range append(asList(take(c.keys, "gpus")), asList(reserved)...) {
		request.asked = true
		count, _ := strconv.Atoi(text(at(device, "count")))
		request.count += max(0, count)
		request.ids = append(request.ids, c.cardIDs(strings.Join(texts(at(device, "device_ids")), ","))...)
	}
	others := slices.DeleteFunc(asList(take(c.keys, "devices")), func(device any) bool {
		isCard := strings.HasPrefix(text(device), cdiPrefix)
		if isCard {
			request.asked, request.ids = true, append(request.ids, c.cardIDs(text(device))...)
		}
		return isCard
	})
	if len(others) > 0 {
		c.keys["devices"] = others
	}
	return request
}

func (c *conversion) takeCardList(variable string) []string { return c.cardIDs(take(c.env, variable)) }

func (c *conversion) cardIDs(list string) (ids []string) {
	for id := range strings.SplitSeq(list, ",") {
		if id = strings.TrimPrefix(strings.Trim(id, ` "'`), cdiPrefix); cardID.MatchString(id) {
			ids = append(ids, id)
		} else if id != "" && id != "all" {
			c.leaveOut("the card %s: club chooses the cards", id)
		}
	}
	return ids
}

// narrow applies a variable's list of cards. CUDA counts among those that
// Docker gave the container.
func (r *cardRequest) narrow(ids []string, isCUDA bool) {
	if len(ids) == 0 || !isCUDA && len(r.ids) > 0 {
		return
	}
	for i, id := range ids {
		if position, err := strconv.Atoi(id); err == nil && position < len(r.ids) {
			ids[i] = r.ids[position]
		} else if err == nil && len(r.ids) > 0 {
			return
		}
	}
	r.ids = ids
}
