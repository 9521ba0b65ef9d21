package switcher

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"club/internal/patch"
	"club/internal/verify"
)

// inspectPatches is check 2, which only the container's owner can make.
func (s *Switcher) inspectPatches(ctx context.Context, c server) (verify.Result, string) {
	var confirmed []string
	type confirmation func(context.Context, server) (string, error)
	for _, confirm := range []confirmation{s.confirmCards, s.confirmPatches, s.confirmPatchSet, s.confirmLink} {
		found, err := confirm(ctx, c)
		if err != nil {
			return verify.Fail, err.Error()
		}
		if found != "" {
			confirmed = append(confirmed, found)
		}
	}
	if confirmed == nil {
		return verify.NotApplicable, "the variant has no patches and no link settings"
	}
	return verify.Pass, strings.Join(confirmed, "; ")
}

func (s *Switcher) confirmPatches(ctx context.Context, c server) (string, error) {
	names := strings.Join(c.identity.Variant.Patches, ", ")
	if names == "" {
		return "", nil
	}
	if len(c.identity.PatchedFiles) == 0 {
		return "", fmt.Errorf("the container was made without the files of %s", names)
	}
	inContainer := func(ctx context.Context, command ...string) ([]byte, error) {
		return s.Docker.Exec(ctx, c.ID, command...)
	}
	return "Python imports the files patched by " + names, patch.Confirm(ctx, inContainer, c.identity.PatchedFiles)
}

func (s *Switcher) confirmPatchSet(ctx context.Context, c server) (string, error) {
	set := c.identity.Variant.PatchSet
	if set == nil {
		return "", nil
	}
	unseen := slices.Clone(set.Expect)
	failure, err := s.findInBoot(ctx, c, func(line string) bool {
		inLine := func(marker string) bool { return strings.Contains(line, marker) }
		unseen = slices.DeleteFunc(unseen, inLine)
		return slices.ContainsFunc(set.Forbid, inLine)
	})
	switch {
	case failure != "":
		err = fmt.Errorf("the patch set reports a failure: %.300q", failure)
	case err == nil && len(unseen) > 0:
		err = fmt.Errorf("the patch set never logged %q", unseen[0])
	}
	return "the patch set logged all that it should", err
}

func (s *Switcher) confirmLink(ctx context.Context, c server) (string, error) {
	if c.engine().ContradictsLink == nil || len(c.identity.Cards) < 2 {
		return "", nil
	}
	if c.identity.AllReduceUnsure {
		return fmt.Sprintf("the link %s leaves custom all-reduce to the engine", c.identity.Link), nil
	}
	contradiction, err := s.findInBoot(ctx, c, func(line string) bool {
		return c.engine().ContradictsLink(line, c.identity.CustomAllReduce)
	})
	if contradiction != "" {
		err = fmt.Errorf("the log contradicts the link %s: %.300q", c.identity.Link, contradiction)
	}
	return fmt.Sprintf("nothing in this boot's log contradicts the link %s", c.identity.Link), err
}
