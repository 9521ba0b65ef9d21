package variant

import (
	"regexp"

	"club/internal/remedy"
	"club/internal/variant/settings"
)

// APIKey names the key that clients must send, whichever engine runs.
const APIKey = "VLLM_API_KEY"

var (
	secretName = regexp.MustCompile(`(?i)(^|_)(TOKEN|KEY|APIKEY|SECRET|PASSWORD|PASSWD|CREDENTIALS)$`)
	secretRef  = regexp.MustCompile(`^\$\{(\w+)(?::?([?-])([^}]*))?\}$`)
)

// IsSecret reports whether an environment variable, by its name, holds a secret.
func IsSecret(name string) bool { return secretName.MatchString(name) }

// IsSecretReference reports whether an entry of Env stands for a secret, which
// Compose is to fill in.
func IsSecretReference(name, value string) bool {
	return IsSecret(name) && secretRef.MatchString(value)
}

// hideSecrets replaces each secret in the variant's environment by a reference
// to it, and returns the values apart.
func (r *Registry) hideSecrets(tree *node, s settings.Settings) (*node, map[string]string, error) {
	secrets := map[string]string{}
	for _, e := range tree.get("env").entries() {
		if !IsSecret(e.key) || e.text() == "" {
			continue
		}
		if r.bare && secretRef.MatchString(e.text()) {
			continue
		}
		value, err := secretValue(e, s)
		if err != nil {
			return nil, nil, err
		}
		reference := e.with(nil)
		if value != "" {
			secrets[e.key], reference = value, e.with("${"+e.key+":?}")
		}
		tree = merge(tree, reference.under("env", e.key))
	}
	return tree, secrets, nil
}

// secretValue reads a secret as written, or from ${NAME} or ${NAME:-fallback}.
func secretValue(e entry, s settings.Settings) (string, error) {
	match := secretRef.FindStringSubmatch(e.text())
	if match == nil {
		return e.text(), nil
	}
	name, operator, fallback := match[1], match[2], match[3]
	switch {
	case s.Get(name) != "":
		return s.Get(name), nil
	case operator == "-":
		return fallback, nil
	}
	return "", remedy.Attach(e.errorf("%s needs the setting %s", e.key, name), "set it in the environment or in .env")
}
