package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

const (
	stepLimit    = 10 * time.Minute
	syncInterval = 10 * time.Second
)

// prelude gives every step the commands that reach the scenario's node.
const prelude = `
on_node() { echo "$*" >"$MACHINE/shell.in"; }
machine() { echo "$*" >"$MACHINE/monitor.in"; }
`

// stage is the folder and the surroundings in which a scenario's steps run.
type stage struct {
	folder string
	env    []string
	log    *os.File
}

func (l *lab) newStage(s *scenario) (*stage, error) {
	folder, kubeconfig := l.file(s.namespace), l.file(s.namespace+".kubeconfig")
	write := func(path, text string) error {
		return writeFile(filepath.Join(folder, path), []byte(text))
	}
	err := errors.Join(
		write("healthy.yaml", s.Healthy),
		l.cluster.WriteKubeconfig(kubeconfig, "", s.namespace),
		os.Mkdir(filepath.Join(l.out, s.name), 0o750),
	)
	for path, text := range s.Files {
		err = errors.Join(err, write(path, text))
	}
	if err != nil {
		return nil, err
	}
	st := &stage{folder: folder, env: append(os.Environ(), "KUBECONFIG="+kubeconfig)}
	st.env = append(st.env, "KUBECACHEDIR="+l.file("cache"), "CRDS="+filepath.Join(l.tools, "crds"))
	st.env = append(st.env, fmt.Sprintf("WITHIN=%.0f", s.Within.Seconds()), "CHECKOUT="+os.Getenv("PWD"))
	if s.OwnNode {
		st.env = append(st.env, "MACHINE="+l.file(s.node))
	}
	st.log, err = os.Create(filepath.Join(l.out, s.name, "steps.log"))
	return st, err
}

func (st *stage) run(ctx context.Context, name, script string) error {
	ctx, cancel := context.WithTimeout(ctx, stepLimit)
	defer cancel()
	fmt.Fprintf(st.log, "%s %s\n", time.Now().UTC().Format(time.TimeOnly), name)
	command := bash(ctx, prelude+script)
	command.Dir, command.Env, command.Stdout, command.Stderr = st.folder, st.env, st.log, st.log
	if err := command.Run(); err != nil {
		return fmt.Errorf("the step %s failed (%w); see %s", name, err, st.log.Name())
	}
	return nil
}

// repeat runs a step until the context ends. Like a GitOps tool, it goes on after an error.
func (st *stage) repeat(ctx context.Context, script string) {
	for sleep(ctx, syncInterval) == nil {
		if err := st.run(ctx, "sync", script); err != nil {
			fmt.Fprintln(st.log, err)
		}
	}
}
