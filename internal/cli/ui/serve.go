package ui

// Listening shows where the gateway serves.
func (u *UI) Listening(url string, needsKey bool) {
	u.show(map[string]any{"url": url, "needs_key": needsKey}, func(p *page) {
		p.line("%s Ctrl-C stops it, and leaves the variant running.", p.strong("club serve is listening."))
		endpoint := sprintf("%s/v1%s", url, when(needsKey, " (with the API key)"))
		p.facts(row{"endpoint", endpoint}, row{"model", "default"}, row{"page", sprintf("%s/", url)})
	})
}
