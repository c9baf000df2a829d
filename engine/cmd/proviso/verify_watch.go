package main

import (
	"context"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/proviso-verify/proviso/engine/cmd/proviso/internal/system"
	"github.com/proviso-verify/proviso/engine/cmd/proviso/internal/watch"
	"github.com/proviso-verify/proviso/engine/internal/driver"
	"github.com/proviso-verify/proviso/engine/internal/front/load"
	"github.com/proviso-verify/proviso/engine/internal/report"
)

// watch verifies again after each change, until it is interrupted. A change
// abandons the work under way, and the session keeps all that is still true.
func (a *app) watch(ctx context.Context, paths []string, f *verifyFlags) error {
	if slices.ContainsFunc(paths, func(path string) bool { return path == "-" || system.IsLink(path) }) {
		return usagef("--watch takes files and folders")
	}
	if _, err := a.newVerifyOutput(f); err != nil {
		return err
	}
	watcher, err := watch.New()
	if err != nil {
		return err
	}
	defer func() { _ = watcher.Close() }() // the process is ending
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // so that a second Ctrl-C ends the process at once

	session := &driver.Session{Pause: func(func() report.File) bool { return ctx.Err() != nil || len(watcher.Changed) > 0 }}
	for a.writeError == nil {
		listing, line := system.Expand(paths, f.exclude), startProgress()
		line.set("verifying %d files", len(listing.Inputs))
		var results []driver.Result
		finished := session.Verify(system.Disk(), a.read(listing.Inputs), f.Options, func(r driver.Result) { results = append(results, r) })
		line.stop()
		if finished {
			folders, files := dependencies(results)
			added, err := watcher.Follow(slices.Concat(listing.Folders, folders), slices.Concat(paths, files, []string{f.baseline}))
			if err != nil {
				return err
			} else if added {
				continue
			}
			a.showRound(results, f)
		}
		select {
		case <-watcher.Changed:
		case <-ctx.Done():
			a.status = exitOK
			return nil
		}
	}
	return nil
}

// dependencies lists the folders and files that were read for some results, or looked for.
func dependencies(results []driver.Result) (folders, files []string) {
	disk := system.Disk()
	load.WalkAll(report.Each(results, func(r driver.Result) *load.Basis { return r.Basis }), func(b *load.Basis) {
		if path := filepath.Join(system.RealPath("."), disk.Path(b.Name)); b.IsFolder() {
			folders = append(folders, path)
		} else {
			files = append(files, path)
		}
	})
	return folders, files
}

func (a *app) showRound(results []driver.Result, f *verifyFlags) {
	if f.format == formatText && canRedraw(os.Stdout) {
		a.print("\x1b[H\x1b[2J")
	}
	out, err := a.newVerifyOutput(f)
	if err == nil {
		for _, result := range results {
			out.add(result)
		}
		err = out.finish()
	}
	if err != nil {
		a.complain(err)
	}
	a.printError(time.Now().Format(time.TimeOnly) + " watching for changes; Ctrl-C to stop\n")
}
