// Command builtin rewrites the manual's page of built-in variants. Run it from
// the repository's root, with "make docs".
package main

import (
	"log"

	"github.com/google/renameio/v2"

	"club/internal/author/share"
)

func main() {
	page, err := share.BuiltInPage()
	if err == nil {
		err = renameio.WriteFile(share.PagePath, []byte(page), 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
}
