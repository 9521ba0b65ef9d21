package diagnose

import "testing"

func TestBuiltInSignaturesParse(t *testing.T) {
	if _, err := builtIn(); err != nil {
		t.Fatal(err)
	}
}
