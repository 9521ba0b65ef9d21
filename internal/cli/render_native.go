package cli

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"

	"club/internal/export"
	"club/internal/host"
	"club/internal/launch"
	"club/internal/progress"
)

func (a *app) renderNative(
	ctx context.Context, request launch.Request, venv string, render func(launch.Process, export.Host) []byte,
) error {
	planner, request, err := a.plannerFor(ctx, request)
	if err != nil {
		return err
	}
	l, process, err := planner.PlanProcess(ctx, request)
	if err != nil {
		return err
	}
	program, programErr := os.Executable()
	account, accountErr := user.Current()
	if err := errors.Join(a.showFindings(l), programErr, accountErr); err != nil {
		return err
	}
	host := export.Host{Club: program, User: account.Username, Venv: a.findVenv(venv, process.Command[0])}
	a.ui.Rendered(render(process, host))
	return nil
}

// findVenv takes the folder that was named, else the one that holds the engine
// that is on PATH. It may be another machine's, so a missing engine only warns.
func (a *app) findVenv(named, program string) string {
	if named == "" {
		if found, err := exec.LookPath(program); err == nil && filepath.Base(filepath.Dir(found)) == "bin" {
			return filepath.Dir(filepath.Dir(found))
		}
		a.ui.Report(progress.Warning(program + " is not on PATH here; name its folder with --venv"))
		return ""
	}
	venv, _ := filepath.Abs(host.AbsPath(named, "."))
	if _, err := os.Stat(filepath.Join(venv, "bin", program)); err != nil {
		a.ui.Report(progress.Warning("there is no bin/" + program + " in " + venv))
	}
	return venv
}
