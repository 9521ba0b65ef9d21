package weights

import (
	"cmp"
	"slices"
	"strings"

	"club/internal/host"
)

// Token is what the Hub is to know the user by. The zero value is nobody.
type Token struct {
	// Setting names the setting that gave Text, which comes before File.
	Setting, Text string
	// File is where "hf auth login" saves one. It is read only when it is needed.
	File string
}

// FindToken looks where huggingface_hub does, given a setting's text and a setting's path.
func FindToken(textOf, pathOf func(name string) string) Token {
	var token Token
	if !slices.Contains([]string{"1", "ON", "YES", "TRUE"}, strings.ToUpper(textOf("HF_HUB_DISABLE_IMPLICIT_TOKEN"))) {
		token.File = environment(pathOf).tokenFile()
	}
	for _, setting := range []string{"HF_TOKEN", "HUGGING_FACE_HUB_TOKEN"} {
		if token.Text == "" && textOf(setting) != "" {
			token.Setting, token.Text = setting, textOf(setting)
		}
	}
	return token
}

// Saved returns the token in File, or "".
func (t Token) Saved() string {
	text, _ := host.ReadText(t.File) // most users have none, and most models need none
	return strings.TrimSpace(string(text))
}

func (t Token) secret() string {
	if t.Text == "" {
		return t.Saved()
	}
	return strings.TrimSpace(t.Text)
}

// name says which token it is, for messages.
func (t Token) name() string { return cmp.Or(t.Setting, "the token in "+t.File) }

// replacement says how to get one that works.
func (t Token) replacement() string {
	if t.Text == "" {
		return "run: hf auth login, or " + newToken
	}
	return newToken + ", or unset " + t.Setting
}
