package report

import (
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"club/internal/doctor/redact"
	"club/internal/variant"
)

var domain = regexp.MustCompile(`(?i)\b(?:[a-z0-9_-]+\.)+[a-z]{2,}\b`)

// Private knows this machine's names, folders and secrets, and those that the
// variants tell of.
func (o *Observer) Private(variants ...variant.Variant) redact.Redactor {
	p := o.Planner
	r := redact.Local().With(redact.Redactor{
		Secrets: []string{p.Store.Token.Text, p.Store.Token.Saved(), p.Settings.Get(variant.APIKey)},
		Folders: []string{p.Store.ModelDir, p.Store.Cache, p.Store.Token.File, o.State.Dir},
	})
	for _, pair := range os.Environ() {
		// Other programs have settings such as USE_KEY=true.
		const shortest = 8
		if name, value, _ := strings.Cut(pair, "="); variant.IsSecret(name) && len(value) >= shortest {
			r.Secrets = append(r.Secrets, value)
		}
	}
	for _, v := range variants {
		r = r.With(privateTo(v))
		for name := range v.Env {
			// A container's label holds only the reference.
			if variant.IsSecret(name) {
				r.Secrets = append(r.Secrets, p.Settings.Get(name))
			}
		}
	}
	return r
}

func privateTo(v variant.Variant) redact.Redactor {
	r := redact.Redactor{Secrets: slices.Collect(maps.Values(v.Secrets)), Folders: []string{v.CacheDir}}
	if strings.HasPrefix(v.Model, "/") {
		r.Folders = append(r.Folders, v.Model)
	}
	for _, volume := range v.Volumes() {
		if strings.HasPrefix(volume.Source, "/") {
			r.Folders = append(r.Folders, volume.Source)
		} else {
			r.Names = append(r.Names, volume.Source)
		}
	}
	for _, key := range []string{"networks", "labels"} {
		entries, _ := v.Compose[key].(map[string]any)
		r.Names = slices.AppendSeq(r.Names, maps.Keys(entries))
	}
	for _, key := range []string{"labels", "networks", "extra_hosts", "dns_search", "domainname"} {
		if value, set := v.Compose[key]; set {
			r.Names = append(r.Names, domain.FindAllString(variant.Text(value), -1)...)
		}
	}
	hostname, _ := v.Compose["hostname"].(string)
	r.Names = append(r.Names, hostname)
	return r
}
