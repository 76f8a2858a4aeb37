package manual

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/rootspan/rootspan/internal/cli"
)

// minSharing is how many commands must have a flag for it to be listed once, at the end.
const minSharing = 3

func commandsPage(p *page) {
	root := cli.NewRootCommand()
	p.title("Command line", "each command's help in internal/cli")
	p.add("%s", p.linked(root.Long))

	commands := runnable(root)
	users := map[[3]string][]string{}
	overview := [][]string{{"Command", "Does"}}
	for _, c := range commands {
		overview = append(overview, []string{"[" + code(nameOf(c)) + "](#" + anchor(nameOf(c)) + ")", c.Short})
		for _, row := range flagRows(c.LocalFlags()) {
			users[row] = append(users[row], nameOf(c))
		}
	}
	p.table(overview)

	shared := [][]string{{"Flag", "Default", "Commands", "Meaning"}}
	for _, row := range flagRows(root.PersistentFlags()) {
		shared = append(shared, []string{row[0], row[1], "all", row[2]})
	}
	for _, c := range commands {
		p.add("## %s\n\n```\n%s\n```", nameOf(c), c.UseLine())
		p.add("%s", p.linked(cmp.Or(c.Long, c.Short+".")))
		p.add("```sh\n%s\n```", strings.ReplaceAll("\n"+c.Example, "\n  ", "\n")[1:])
		own := [][]string{{"Flag", "Default", "Meaning"}}
		for _, row := range flagRows(c.LocalFlags()) {
			if len(users[row]) < minSharing {
				own = append(own, row[:])
			} else if users[row][0] == nameOf(c) {
				shared = append(shared, []string{row[0], row[1], strings.Join(users[row], ", "), row[2]})
			}
		}
		if len(own) > 1 {
			p.table(own)
		}
	}
	p.add("## Shared flags")
	p.table(shared)
}

func nameOf(c *cobra.Command) string { return strings.TrimPrefix(c.CommandPath(), "rootspan ") }

// runnable returns the commands that do something, with the main one first and completion's shells as one.
func runnable(parent *cobra.Command) (commands []*cobra.Command) {
	for _, c := range parent.Commands() {
		switch {
		case c.Name() == "diagnose":
			commands = slices.Insert(commands, 0, c)
		case c.HasSubCommands() && c.Name() != "completion":
			commands = append(commands, runnable(c)...)
		default:
			commands = append(commands, c)
		}
	}
	return commands
}

func flagRows(flags *pflag.FlagSet) (rows [][3]string) {
	flags.VisitAll(func(f *pflag.Flag) {
		if f.Hidden {
			return
		}
		argument, usage := pflag.UnquoteUsage(f)
		name := strings.TrimSpace("--" + f.Name + " " + strings.ToUpper(argument))
		if f.Shorthand != "" {
			name = "-" + f.Shorthand + ", " + name
		}
		value := f.DefValue
		if slices.Contains([]string{"false", "[]", "0s"}, value) {
			value = ""
		}
		rows = append(rows, [3]string{code(name), code(value), strings.ReplaceAll(usage, "*", `\*`)})
	})
	return rows
}
