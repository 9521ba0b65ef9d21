package standin

import (
	"math/rand/v2"
	"strings"
)

// randomTokens are all in Latin script, as most of a small model's are.
const randomTokens = `ndef ieurs Parameter ocean setText ubliche Widget olas ership TRUE quel forEach amma ritten Scope
	ilinear graft ANCE ucky Marsh ponse ivot lemma Handler ocyte ambia nullptr erton stride ICAL ogram Denver uple
	flux akers Rotate estion kiln ousse Buffer inally tarn ECK olith vane`

// essay fills the request's budget, with a fault in its last part where the mode has one.
func (e *engine) essay(req *request) string {
	seed, size := req.Seed+len(req.Messages), req.MaxTokens
	late := size * 3 / 4
	switch e.Mode {
	case shortEssays:
		return prose(seed, size/2)
	case lateLoop:
		return prose(seed, late) + strings.Repeat("and so the story goes on ", size)
	case lateGarbage:
		return prose(seed, late) + babble(seed, size, "的 ющ ��� 그리고 جدا 系统 ndef \\\\ 問題 のは ание ที่")
	case strayTag:
		return prose(seed, late) + "<|im_start|> " + prose(seed+1, size)
	case varietyCollapse:
		const fewWords = "the a of and very old sea ship light is was more it that in to"
		return prose(seed, size/3) + babble(seed, size, fewWords)
	}
	return prose(seed, size)
}

// prose returns n words of grammatical nonsense, each followed by a space.
func prose(seed, n int) string {
	const (
		articles   = "the a every one another some that this no each"
		adjectives = "quiet ancient narrow bright sturdy distant careful heavy modest curious " +
			"golden restless gentle stubborn hollow eager plain famous frozen crowded"
		nouns = "harbour merchant river village engineer library bridge sailor orchard council " +
			"market tower scholar valley workshop captain garden road festival island"
		verbs = "shaped followed guarded changed outlived supplied rebuilt welcomed measured described " +
			"crossed admired funded replaced studied divided sheltered inspired joined mapped"
		links   = "near beyond before after beside without despite under behind toward"
		endings = "winter. dawn. trade. war. harvest. rain. history. custom. industry. travel. " +
			"law. music. science. money. weather. memory. peace. craft. doubt. time."
	)
	return babble(seed, n, articles, adjectives, nouns, verbs, articles, adjectives, nouns, links, endings)
}

// babble returns n words, drawn from each of the vocabularies in turn.
func babble(seed, n int, vocabularies ...string) string {
	choices := make([][]string, len(vocabularies))
	for i, vocabulary := range vocabularies {
		choices[i] = strings.Fields(vocabulary)
	}
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	var text strings.Builder
	for i := range n {
		words := choices[i%len(choices)]
		text.WriteString(words[random.IntN(len(words))])
		text.WriteByte(' ')
	}
	return text.String()
}
