package redact

import "regexp"

// knownToken matches the tokens of Hugging Face, GitHub and OpenAI.
const knownToken = `\b(?:hf_[A-Za-z0-9]{16,}|gh[pousr]_[A-Za-z0-9]{16,}|github_pat_\w{16,}|sk-[\w-]{16,})`

const secretAssigned = `(?i)((?:\b|_)(?:token|api[_-]?key|secret|password|passwd)=["']?)[^\s"'&$][^\s"'&]*`

var credentials = []struct {
	pattern *regexp.Regexp
	mark    string
}{
	{regexp.MustCompile(knownToken), secretMark},
	{regexp.MustCompile(`(?i)\b(Bearer +)[\w.~+/=-]{6,}`), "${1}" + secretMark},
	{regexp.MustCompile(secretAssigned), "${1}" + secretMark},
	{regexp.MustCompile(`(://)[^\s/@]+@`), "${1}" + secretMark + "@"},
	{regexp.MustCompile(`\b(GPU-|MIG-)[0-9a-fA-F]{8}[0-9a-fA-F-]*`), "${1}" + uuidMark},
}

func hideCredentials(text string) string {
	for _, credential := range credentials {
		text = credential.pattern.ReplaceAllString(text, credential.mark)
	}
	return text
}
