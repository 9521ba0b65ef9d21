package variant

import (
	"regexp"

	"club/internal/remedy"
	"club/internal/settings"
)

// APIKey names the key that clients must send, whichever engine runs.
const APIKey = "VLLM_API_KEY"

var (
	secretName = regexp.MustCompile(`(?i)(^|_)(TOKEN|KEY|SECRET|PASSWORD|PASSWD|CREDENTIALS)$`)
	secretRef  = regexp.MustCompile(`^\$\{(\w+)(?::?[?-][^}]*)?\}$`)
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
func hideSecrets(tree *node, s settings.Settings) (*node, map[string]string, error) {
	secrets := map[string]string{}
	for _, e := range tree.get("env").entries() {
		if !IsSecret(e.key) || e.text() == "" {
			continue
		}
		value := e.text()
		if match := secretRef.FindStringSubmatch(value); match != nil {
			if value = s.Get(match[1]); value == "" {
				return nil, nil, remedy.Attach(e.errorf("%s needs the setting %s", e.key, match[1]), "set it in the environment or in .env")
			}
		}
		secrets[e.key] = value
		tree = merge(tree, e.with("${"+e.key+":?}").under("env", e.key))
	}
	return tree, secrets, nil
}
