package vllm

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strings"

	"club/internal/engine"
	"club/internal/engine/flags"
	"club/internal/remedy"
	"club/internal/variant"
)

// Architectures, by what they are for.
var (
	forSpeech    = flags.Pattern(`Whisper|ASR|Asr|TTS|ForCTC$|Transcribe`)
	forOtherJobs = flags.Pattern(`(Classification|Reward\w*|ForMaskedLM|ForQuestionAnswering|ForRetrieval)$|ColBERT`)
	forVectors   = flags.Pattern(`(Model|ForTextEncoding)$`)
	// These end in Model too.
	forText = flags.Pattern(`(Chat|LMHead|ChatGLM|MiDashengLM|Audio|Omni|Ultravox)Model$`)
	encoder = flags.Pattern(`(?i)bert|^gte|bidirectional`)
)

// task follows _get_default_runner_type in config/model.py.
func (m model) task() (task engine.Reasoned[variant.Task], err error) {
	architecture := m.architecture()
	classifies := strings.HasSuffix(architecture, "ForSequenceClassification") && !strings.Contains(m.Name(), "reward")
	labels := cmp.Or(len(m.Labels), m.LabelCount, 2)
	asked := taskInFlags(variant.Variant{Model: m.Name(), Args: m.Args})
	switch {
	case forSpeech().MatchString(architecture):
		return task, engine.OtherTask("is for speech")
	case m.EncoderDecoder:
		return task, engine.OtherTask("is an encoder-decoder, as for translating or transcribing")
	case classifies && m.LabelTokens != nil:
		return engine.Because(variant.Rerank, "its name or your settings say that it ranks passages"), nil
	case classifies && labels == 1, strings.HasSuffix(architecture, "ForRanking"):
		return engine.Because(variant.Rerank, "it gives one score to a question and a passage"), nil
	case classifies:
		return task, engine.OtherTask(fmt.Sprintf("sorts texts into %d classes", labels))
	case m.Args.Text(runnerFlag) == "generate":
		return engine.Because(variant.Chat, "your flags say so"), nil
	case asked == variant.Embed:
		return engine.Because(asked, "your flags say so"), nil
	case strings.Contains(m.Name(), "rerank"):
		return task, remedy.Attach(errors.New("the model is a reranker that needs a set-up which club does not know"),
			"use Qwen/Qwen3-Reranker-0.6B, or add the --set hf-overrides=... that its page gives for vLLM")
	case bytes.Contains(m.Model.Sidecars["modules.json"], []byte(`.Pooling"`)):
		return engine.Because(variant.Embed, "its modules.json turns a text into a vector"), nil
	case forOtherJobs().MatchString(architecture):
		return task, engine.OtherTask(fmt.Sprintf("is a %.60q", architecture))
	case forVectors().MatchString(architecture) && !forText().MatchString(architecture):
		return engine.Because(variant.Embed, "it has no part that writes text"), nil
	case m.NamedEmbedder():
		return engine.Because(variant.Embed, "its name says that it makes embeddings"), nil
	case m.template != "":
		return engine.Because(variant.Chat, "it writes text and has a chat template"), nil
	case m.family.Chats || m.Args.Text("chat-template")+m.Args.Text("tokenizer-mode") != "":
		return engine.Because(variant.Chat, "it writes text, and vLLM has a chat format for it"), nil
	}
	return task, engine.ErrBaseModel
}
