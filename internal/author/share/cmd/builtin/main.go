// Command builtin rewrites the manual's page of built-in variants. Run it from
// the repository's root, with "make docs".
package main

import (
	"log"

	"club/internal/author/share"
	"club/internal/host"
)

func main() {
	page, err := share.BuiltInPage()
	if err == nil {
		err = host.WriteFile(share.PagePath, []byte(page), 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
}
