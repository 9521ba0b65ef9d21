package cli

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"club/internal/diagnose"
	"club/internal/remedy"
)

func (a *app) diagnose() *cobra.Command {
	return &cobra.Command{
		Use:   "diagnose [LOGFILE]",
		Short: "Say why a boot failed, and what to try",
		Long: `Say why a boot failed, and what to try. LOGFILE is any vLLM or llama.cpp log, or
"-" for standard input. Without it, club looks at what failed last.`,
		Args: arguments(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			found, err := a.diagnosisOf(cmd.Context(), args)
			if err != nil {
				return err
			}
			a.ui.Diagnosis(found)
			return failedUnless(found.Cause == "")
		},
	}
}

func (a *app) diagnosisOf(ctx context.Context, args []string) (diagnose.Diagnosis, error) {
	if len(args) == 0 {
		s, err := a.switcher(ctx)
		if err != nil {
			return diagnose.Diagnosis{}, err
		}
		return s.Diagnose(ctx)
	}
	log, err := openInput(args[0])
	if err != nil {
		return diagnose.Diagnosis{}, remedy.Attach(err, "save a container's log with: docker logs NAME > boot.log 2>&1")
	}
	defer log.Close()
	// Ctrl-C must end a read that waits on a pipe.
	defer context.AfterFunc(ctx, func() { log.Close() })()
	return diagnose.Log(log, diagnose.Case{Slot: a.slot})
}

// openInput opens a file, or standard input for "-".
func openInput(path string) (*os.File, error) {
	if path == "-" {
		return os.Stdin, nil
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return nil, fmt.Errorf("%s is a folder, not a file", path)
	}
	return os.Open(path)
}
