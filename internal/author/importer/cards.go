package importer

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"club/internal/engine"
)

const cdiPrefix = "nvidia.com/gpu="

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
	const visible = "CUDA_VISIBLE_DEVICES"
	if c.rendered == nil {
		request.narrow(c.takeCardList(visible), true)
	} else if !c.rendered.hadVariable(visible) {
		delete(c.env, visible)
	}
	if !c.rendered.hadVariable("CUDA_DEVICE_ORDER") {
		delete(c.env, "CUDA_DEVICE_ORDER") // club numbers cards as nvidia-smi does
	}

	count := c.countCards(request)
	c.v.GPUs.Count = count
	if count > 0 && len(request.ids) >= count {
		c.v.GPUs.Cards = request.ids[:count]
	} else if len(request.ids) > 0 {
		c.leaveOut("the choice of cards %s, since the flags need %d", strings.Join(request.ids, ","), count)
	}
}

func (c *conversion) countCards(request cardRequest) int {
	original := engine.Original{
		Image: text(c.keys["image"]), Args: c.v.Args, OnHost: c.onHost,
		AskedForCards: request.asked, Cards: cmp.Or(len(request.ids), request.count),
	}
	if c.rendered != nil {
		original.Rendered = &c.rendered.Variant
	}
	if c.engine.Import.CountCards == nil {
		return original.Cards
	}
	count, assumed := c.engine.Import.CountCards(original)
	if assumed != "" {
		c.assume("%s", assumed)
	}
	return count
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
		id = strings.TrimPrefix(strings.Trim(id, ` "'`), cdiPrefix)
		if cardID.MatchString(id) {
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
		position, err := strconv.Atoi(id)
		if err == nil && position < len(r.ids) {
			ids[i] = r.ids[position]
		} else if err == nil && len(r.ids) > 0 {
			return
		}
	}
	r.ids = ids
}
