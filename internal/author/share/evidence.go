package share

import (
	"maps"
	"slices"

	"club/internal/doctor/report"
	"club/internal/variant"
)

// evidence says what a run shows of the shared variant, and whether it is proof.
func evidence(run report.Run, shared variant.Variant) (verdict string, proven bool) {
	verdict = run.Verdict()
	if len(run.Checks) == 0 || run.Variant.Image == "" {
		return verdict, false
	}
	if keys := differences(run.Variant, shared); keys != nil {
		return verdict + " It ran with other settings than those shared: " + list(keys) + ".", false
	}
	return verdict, run.Passed() && !run.Edited
}

// differences lists the keys in which two variants differ, of those that bear on
// how the engine behaves.
func differences(a, b variant.Variant) (keys []string) {
	first, second := behaviour(a), behaviour(b)
	either := maps.Clone(first)
	maps.Copy(either, second)
	for _, key := range slices.Sorted(maps.Keys(either)) {
		if first[key] != second[key] {
			keys = append(keys, key)
		}
	}
	return keys
}

func behaviour(v variant.Variant) map[string]string {
	values := map[string]string{
		"engine": v.Engine, "image": v.Image, "model": v.Model, "model-file": v.ModelFile,
		"patches": list(v.Patches), "patch-set": variant.Text(v.PatchSet), "verify": variant.Text(v.Verify),
		"gpus.count": variant.Text(v.GPUs.Count), "gpus.link": v.GPUs.Link,
		"compose.command":    variant.Text(v.Compose["command"]),
		"compose.entrypoint": variant.Text(v.Compose["entrypoint"]),
	}
	if v.GPUs.LinkMode != "auto" {
		values["gpus.link-mode"] = v.GPUs.LinkMode
	}
	for name, file := range v.Files {
		values["files."+name] = variant.Text(file)
	}
	for name := range v.Args {
		values["args."+name] = v.Args.Text(name)
	}
	for name, value := range v.Env {
		if !variant.IsSecret(name) && !placeName.MatchString(name) {
			values["env."+name] = value
		}
	}
	return values
}
