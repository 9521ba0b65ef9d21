# What club knows of models, to set up one that has no variant. In each list the first entry that holds wins.
# An entry holds when all under "when" is true:
#   name, architecture   regular expressions, for the model's name in lower case and for config.json's architecture
#   has                  texts in the chat template
#   reads                a variable that the template's code reads
#   opens-thought        the template leaves <think> open for the reply
#   no-template          the model has none

# Models that need more than their files say. "chats" marks those that vLLM can prompt without a template.
# The rerankers are from vLLM's docs/models/pooling_models/scoring.md. Each prompt is the one that its model was
# trained on, and gets the question and the passage as two messages.
families:
  - when: {name: qwen3.*rerank, architecture: ^Qwen3ForCausalLM$}
    flags:
      - name: hf-overrides
        value:
          architectures: [Qwen3ForSequenceClassification]
          classifier_from_token: ["no", "yes"]
          is_original_qwen3_reranker: true
        reason: &yes-or-no its score is how much likelier it is to answer yes than no
      - &qwen3-prompt
        name: chat-template
        value: |-
          <|im_start|>system
          Judge whether the Document meets the requirements based on the Query and the Instruct provided. Note that the answer can only be "yes" or "no".<|im_end|>
          <|im_start|>user
          <Instruct>: {{ instruction or 'Given a web search query, retrieve relevant passages that answer the query' }}
          <Query>: {{ messages[0].content }}
          <Document>: {{ messages[1].content }}<|im_end|>
          <|im_start|>assistant
          <think>{{ '\n\n' }}</think>{{ '\n\n' }}
        reason: &trained it scores well only with the prompt that it was trained on
  - when: {name: qwen3.*rerank, architecture: ^Qwen3ForSequenceClassification$}
    flags: [*qwen3-prompt]
  - when: {name: qwen3.*rerank, architecture: ^Qwen3VLForConditionalGeneration$}
    flags:
      - name: hf-overrides
        value:
          architectures: [Qwen3VLForSequenceClassification]
          classifier_from_token: ["no", "yes"]
          is_original_qwen3_reranker: true
        reason: *yes-or-no
      - name: chat-template
        value: |-
          <|im_start|>system
          Judge whether the Document meets the requirements based on the Query and the Instruct provided. Note that the answer can only be "yes" or "no".<|im_end|>
          <|im_start|>user
          <Instruct>: {{ instruction or 'Given a search query, retrieve relevant candidates that answer the query.' }}<Query>:{{ messages[0].content }}
          <Document>:{{ messages[1].content }}<|im_end|>
          <|im_start|>assistant{{ '\n' }}
        reason: *trained
  - when: {name: mxbai-rerank, architecture: ^Qwen2ForCausalLM$}
    flags:
      - name: hf-overrides
        value:
          architectures: [Qwen2ForSequenceClassification]
          classifier_from_token: ["0", "1"]
          method: from_2_way_softmax
        reason: its score is how much likelier it is to answer 1 than 0
      - name: chat-template
        value: |-
          <|im_start|>system
          You are Qwen, created by Alibaba Cloud. You are a helpful assistant.<|im_end|>
          <|im_start|>user
          query: {{ messages[0].content }}
          document: {{ messages[1].content }}
          You are a search relevance expert who evaluates how well documents match search queries. For each query-document pair, carefully analyze the semantic relationship between them, then provide your binary relevance judgment (0 for not relevant, 1 for relevant).
          Relevance:<|im_end|>
          <|im_start|>assistant
        reason: *trained
  - when: {name: bge-reranker, architecture: ^GemmaForCausalLM$}
    flags:
      - name: hf-overrides
        value:
          architectures: [GemmaForSequenceClassification]
          classifier_from_token: ["Yes"]
          method: no_post_processing
        reason: its score is how likely it is to answer yes
      - name: chat-template
        value: |-
          A: {{ messages[0].content }}
          B: {{ messages[1].content }}
          Given a query A and a passage B, determine whether the passage contains an answer to the query by providing a prediction of either 'Yes' or 'No'.
        reason: *trained
  - when: {name: rerank, architecture: ^LlamaBidirectionalForSequenceClassification$}
    flags:
      - name: chat-template
        value: question:{{ messages[0].content }}{{ ' \n \n ' }}passage:{{ messages[1].content }}
        reason: *trained
  - when: {architecture: ^NewForSequenceClassification$}
    flags:
      - name: hf-overrides
        value: {architectures: [GteNewForSequenceClassification]}
        reason: &renamed vLLM knows this architecture by another name
  - when: {architecture: ^NewModel$}
    flags: [{name: hf-overrides, value: {architectures: [GteNewModel]}, reason: *renamed}]
  # config/model.py gives these a tokenizer mode, and transformers_utils/chat_templates a template.
  - when: {architecture: ^(DeepseekV(32|4|LV2)For|DeepseekOCR|UnlimitedOCR|KimiK3|Inkling|MiniCPMV|PaliGemma)}
    chats: true
  - when: {name: &mistral '(mi(ni)?s|code)tral.*instruct|(devs|magis)tral', no-template: true}
    chats: true
    flags: [{name: tokenizer-mode, value: mistral, reason: Mistral keeps this model's chat format in its tokenizer}]

# The markers are those in vLLM's tool_parsers/ and parser/. These rules count only if the template reads "tools".
# If the gate finds a guess wrong, its "related" parsers and those of later entries are tried next. A class with two
# names appears under one. An entry without a parser is a reason to go without.
tools:
  # Those that share a marker with a better known family come first.
  - {parser: deepseek_v32, when: {architecture: ^DeepseekV32}, reason: &own vLLM has a parser for this family of models}
  - {parser: deepseek_v4, when: {architecture: ^DeepseekV4}, reason: *own}
  - {parser: kimi_k3, when: {architecture: ^KimiK3}, reason: *own}
  - {parser: inkling, when: {architecture: ^Inkling}, reason: *own}
  - {parser: hy_v3, when: {architecture: ^HYV3}, reason: *own}
  - {parser: hy_v4, when: {architecture: ^HYV4}, reason: *own}
  - {parser: poolside_v1, when: {architecture: ^Laguna}, reason: *own}
  - {parser: step3p5, when: {architecture: ^Step3p, has: [<function=]}, reason: *own}
  - {parser: ernie45, when: {architecture: ^Ernie4_5, has: [<tool_call>]}, reason: *own}
  - {parser: hunyuan_a13b, when: {architecture: ^HunYuan, has: [<tool_calls>]}, reason: *own}
  - {parser: jamba, when: {architecture: ^Jamba, has: [<tool_calls>]}, reason: *own}
  - {parser: ling3, when: {has: [<arg_key>, <role>HUMAN</role>]}, reason: *own}
  - {parser: minimax_m3, when: {has: ["<mm:think>"]}, reason: *own}
  - {parser: gigachat3, when: {has: [<function_usage>]}, reason: *own}
  - {parser: xlam, when: {name: xlam}, reason: *own}
  - {parser: mistral, when: {name: *mistral, no-template: true}, reason: *own}
  - when: {has: [<|START_ACTION|>]}
    reason: &melody vLLM's parser for Cohere's models needs the package cohere_melody, which its images lack

  - {parser: openai, when: {has: [<|channel|>]}, reason: the chat template writes calls in OpenAI's channels}
  - {parser: gemma4, when: {has: [<|tool_call>]}, reason: the chat template writes calls as Gemma 4 does}
  - parser: functiongemma
    when: {has: [<start_function_call>]}
    reason: the chat template writes calls as <start_function_call>
  - {parser: seed_oss, when: {has: ["<seed:tool_call>"]}, reason: "the chat template writes calls as <seed:tool_call>"}
  - parser: minimax_m2
    when: {has: ["<minimax:tool_call>"]}
    reason: the chat template writes calls as <minimax:tool_call>
  - {parser: glm47, when: {has: [<arg_key>]}, reason: the chat template writes a call's arguments as <arg_key>}
  - parser: qwen3_coder
    when: {has: [<function=, <parameter=]}
    reason: the chat template writes calls as <function=...> with <parameter=...>
  - {parser: minicpm5, when: {has: [<param name=, <tool_sep>]}, reason: the chat template writes calls as MiniCPM5 does}
  - {parser: mistral, when: {has: ["[TOOL_CALLS]"]}, reason: "the chat template writes calls as [TOOL_CALLS]"}
  - {parser: granite, when: {has: [<|tool_call|>]}, reason: the chat template writes calls as <|tool_call|>}
  - parser: granite4
    when: {has: [<tool_call>, <|start_of_role|>]}
    reason: the chat template writes calls as Granite 4 does
  - parser: kimi_k2
    when: {has: [<|tool_calls_section_begin|>]}
    reason: the chat template writes calls as Kimi K2 does
  - parser: deepseek_v3
    when: {has: [<｜tool▁calls▁begin｜>, "```json"]}
    reason: the chat template writes calls as DeepSeek V3 does
  - parser: deepseek_v31
    when: {has: [<｜tool▁calls▁begin｜>]}
    reason: the chat template writes calls as DeepSeek V3.1 does
  - {parser: step3, when: {has: [<｜tool_calls_begin｜>]}, reason: the chat template writes calls as Step 3 does}
  - {parser: apertus, when: {has: [<|tools_prefix|>]}, reason: the chat template writes calls as <|tools_prefix|>}
  - {parser: longcat, when: {has: [<longcat_tool_call>]}, reason: the chat template writes calls as <longcat_tool_call>}
  - {parser: dots, when: {has: [<dots_function_call>]}, reason: the chat template writes calls as <dots_function_call>}
  - {parser: internlm, when: {has: [<|action_start|>]}, reason: the chat template writes calls as <|action_start|>}
  - parser: muse_glimmer
    when: {has: ["<atem:function_calls>"]}
    reason: the chat template writes calls as <atem:function_calls>
  - parser: olmo3
    when: {has: [<function_calls>, <functions>]}
    reason: the chat template writes calls as <function_calls> with Python
  - {parser: lfm2, when: {has: [<|tool_call_start|>]}, reason: the chat template writes calls as <|tool_call_start|>}
  - {parser: lfm2, when: {has: [List of tools]}, reason: the chat template lists tools as LFM2 does}
  - parser: hermes
    related: [qwen3_coder]
    when: {has: [<tool_call>]}
    reason: the chat template writes calls as <tool_call> with JSON
  - parser: llama4_pythonic
    related: [llama3_json]
    when: {has: [<|header_start|>, ipython]}
    reason: the chat template writes calls as Llama 4 does
  - parser: llama3_json
    related: [pythonic]
    when: {has: [<|start_header_id|>, ipython]}
    reason: the chat template writes calls as plain JSON, as Llama 3 does

# A parser on a model that does not think empties its replies, so a <think> alone is not enough.
# "since" is the first release in which the parser works with the model's Hugging Face tokenizer.
reasoning:
  - {parser: deepseek_v3, when: {architecture: ^DeepseekV32}, reason: *own}
  - {parser: deepseek_v4, when: {architecture: ^DeepseekV4}, reason: *own}
  - {parser: kimi_k3, when: {architecture: ^KimiK3}, reason: *own}
  - {parser: inkling, when: {architecture: ^Inkling}, reason: *own}
  - {parser: hy_v3, when: {architecture: ^HYV3}, reason: *own}
  - {parser: hy_v4, when: {architecture: ^HYV4}, reason: *own}
  - {parser: poolside_v1, when: {architecture: ^Laguna}, reason: *own}
  - {parser: step3p5, when: {architecture: ^Step3p, opens-thought: true}, reason: *own}
  - {parser: step3, when: {architecture: ^Step3(Text|VL), opens-thought: true}, reason: *own}
  - {parser: ernie45, when: {architecture: ^Ernie4_5, has: [<think>]}, reason: *own}
  - {parser: hunyuan_a13b, when: {architecture: ^HunYuanMoEV1, has: [<think>]}, reason: *own}
  - {parser: olmo3, when: {architecture: ^Olmo, opens-thought: true}, reason: *own}
  - {parser: holo2, when: {name: holo2, has: [<think>]}, reason: *own}
  - {parser: ling3, when: {has: [<arg_key>, <role>HUMAN</role>, <think>]}, reason: *own}
  - {parser: muse_glimmer, when: {has: ["<atem:function_calls>"]}, reason: *own}
  - {parser: mistral, since: 0.27.1, when: {name: magistral}, reason: *own}
  - {when: {has: [<|START_THINKING|>]}, reason: *melody}

  - {parser: openai_gptoss, when: {has: [<|channel|>]}, reason: the chat template gives thinking a channel of its own}
  - {parser: gemma4, when: {has: [<|channel>]}, reason: the chat template marks thinking as Gemma 4 does}
  - {parser: seed_oss, when: {has: ["<seed:think>"]}, reason: "the chat template marks thinking with <seed:think>"}
  - {parser: mistral, since: 0.27.1, when: {has: ["[THINK]"]}, reason: "the chat template marks thinking with [THINK]"}
  - {parser: minimax_m3, when: {has: ["<mm:think>"]}, reason: "the chat template marks thinking with <mm:think>"}
  - {parser: minimax_m2, when: {has: ["<minimax:tool_call>"]}, reason: the chat template thinks as MiniMax M2 does}
  - {parser: glm47, when: {has: [<arg_key>, <think>]}, reason: the chat template marks thinking as GLM does}
  - parser: kimi_k2
    when: {has: [<|tool_calls_section_begin|>, <think>]}
    reason: the chat template marks thinking as Kimi K2 does
  - {parser: granite, when: {has: [Here is my thought process]}, reason: the chat template thinks as Granite 3.2 does}
  - parser: nemotron_v3
    when: {has: [truncate_history_thinking]}
    reason: the chat template marks thinking as Nemotron 3 does
  - parser: deepseek_v3
    when: {has: [<｜Assistant｜>, <think>], reads: thinking}
    reason: the chat template turns thinking on and off as DeepSeek V3.1 does
  # This parser assumes thinking unless it is told otherwise, and would take a whole reply for it.
  - parser: qwen3
    when: {has: [<think>, enable_thinking is defined and enable_thinking is true], reads: enable_thinking}
    reason: the chat template turns <think> on when a request asks for it
    with: [{name: default-chat-template-kwargs, value: {enable_thinking: false}}]
  - parser: qwen3
    related: [deepseek_r1]
    when: {has: [<think>, enable_thinking is defined and enable_thinking is false], reads: enable_thinking}
    reason: &switched the chat template turns <think> on and off
  # This template's default is not known, so it and the parser are given the same.
  - parser: qwen3
    related: [deepseek_r1]
    when: {has: [<think>], reads: enable_thinking}
    reason: *switched
    with: [{name: default-chat-template-kwargs, value: {enable_thinking: true}}]
  - {parser: deepseek_r1, when: {opens-thought: true}, reason: the chat template begins each reply with <think>}
  - parser: deepseek_r1
    when: {name: 'deepseek-r1|qwq|\b(thinking|reasoning)\b', has: [</think>]}
    reason: its name says that it reasons, and the chat template knows <think>

# Where an fp8 cache is known to work: the model_type of the language model, and the least compute capability.
# Qwen2 and Qwen2.5 write nonsense with one (QwenLM/Qwen3#840).
eight-bit-kv:
  - {types: '^(llama|mistral|ministral3|mixtral|qwen3(_5|_next|_vl)?(_moe)?(_text)?|glm4_moe|seed_oss|nemotron_h)$', from: 8.0}
  # Attention that runs both ways over an image, or has sinks, falls to Triton, which has no fp8 on Ampere.
  - {types: '^(gemma[34](_text)?|gpt_oss)$', from: 8.9}
