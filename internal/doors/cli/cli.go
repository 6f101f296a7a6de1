// Package cli is the beadle command. Most of it is a client of the API.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"

	"github.com/alecthomas/kong"
	"golang.org/x/term"

	"beadle/internal/contracts/document"
	"beadle/internal/ground/definition"
)

// Program is the command, with what it is handed from above.
type Program struct {
	Serve  func(context.Context, ServeOptions, *slog.Logger) error
	Doctor func(context.Context, ServeOptions, func(subject string, f Finding))
	Kinds  func() *definition.Kinds
	Reader func() *document.Reader

	In       io.Reader
	Out, Err io.Writer
}

type commands struct {
	Init       initCmd       `cmd:"" help:"Start a project from a working agent."`
	Serve      ServeOptions  `cmd:"" help:"Run the server."`
	Apply      applyCmd      `cmd:"" help:"Publish the definitions in a file or folder."`
	Check      checkCmd      `cmd:"" help:"Validate definitions, with no server."`
	Schema     schemaCmd     `cmd:"" help:"Print the JSON Schema of every kind, for editors."`
	Extract    extractCmd    `cmd:"" help:"Print a document as Markdown, with no server."`
	Export     exportCmd     `cmd:"" help:"Write the project as files that apply reads back unchanged."`
	List       listCmd       `cmd:"" help:"List the project's definitions."`
	Delete     deleteCmd     `cmd:"" help:"Delete a definition that nothing uses."`
	Secret     secretCmd     `cmd:"" help:"Manage secrets."`
	Key        keyCmd        `cmd:"" help:"Manage API keys."`
	Run        runCmd        `cmd:"" help:"Start one run, and stream it to the terminal."`
	Chat       chatCmd       `cmd:"" help:"Hold a conversation."`
	Batch      batchCmd      `cmd:"" help:"Run a tool, agent, prompt or flow over every row of a CSV file or sheet."`
	Eval       evalCmd       `cmd:"" help:"Run an eval. It exits with 1 if a case fails."`
	Replay     replayCmd     `cmd:"" help:"Try recent real conversations again, and show what changed."`
	Ingest     ingestCmd     `cmd:"" help:"Add files and folders to a knowledge base."`
	Search     searchCmd     `cmd:"" help:"Find passages in a knowledge base."`
	Knowledge  knowledgeCmd  `cmd:"" help:"Inspect a knowledge base, delete from it, or refresh it."`
	Approvals  approvalsCmd  `cmd:"" help:"List and decide requests for approval."`
	Model      modelCmd      `cmd:"" help:"Test a model."`
	Tool       toolCmd       `cmd:"" help:"Inspect, test and import tools."`
	Connection connectionCmd `cmd:"" help:"Test a connection, or connect an app's account."`
	Catalog    catalogCmd    `cmd:"" help:"Read a catalog from its database, or search it."`
	Pause      pauseCmd      `cmd:"" help:"Stop every model call and tool in the project."`
	Unpause    unpauseCmd    `cmd:"" help:"Allow them again."`
	Runs       runsCmd       `cmd:"" help:"List the latest runs."`
	Trace      traceCmd      `cmd:"" help:"Show each step of a run."`
	Retry      retryCmd      `cmd:"" help:"Have a flow's failed run go on from where it failed."`
	Event      eventCmd      `cmd:"" help:"Post an event to a flow's run."`
	Contacts   contactsCmd   `cmd:"" help:"List the contacts that agents have saved."`
	Tasks      tasksCmd      `cmd:"" help:"List and finish the tasks that agents have made."`
	FollowUps  followUpsCmd  `cmd:"" help:"List and cancel follow-ups."`
	Profile    profileCmd    `cmd:"" help:"Read, correct and erase what is known of an end user."`

	Version    versionCmd    `cmd:"" help:"Print the version, as --version does."`
	Completion completionCmd `cmd:"" help:"Print a script that completes commands in a shell."`
	Complete   completeCmd   `cmd:"" hidden:""`

	Project projectCmd `cmd:"" help:"Manage projects."`
	User    userCmd    `cmd:"" help:"Manage users and their roles."`
	Invite  inviteCmd  `cmd:"" help:"Invite someone to the project, or accept an invitation."`
	Login   loginCmd   `cmd:"" help:"Sign in by password, and print a token for BEADLE_KEY."`
	Logout  logoutCmd  `cmd:"" help:"End the session whose token is in BEADLE_KEY."`
	Audit   auditCmd   `cmd:"" help:"Show who changed what, newest first."`

	Doctor    doctorCmd    `cmd:"" help:"Check that serve would work here with the same flags, and change nothing."`
	Backup    backupCmd    `cmd:"" help:"Write a server's data to an archive, even while it is serving."`
	Restore   restoreCmd   `cmd:"" help:"Fill a new data folder or Postgres database from an archive."`
	Move      moveCmd      `cmd:"" help:"Move a stopped server's data from SQLite to Postgres."`
	RotateKey rotateKeyCmd `cmd:"" help:"Change a stopped server's secret key."`
	Prune     pruneCmd     `cmd:"" help:"Apply the project's settings for retention now."`
}

// Parser returns the grammar of the command line. Parsing runs no command.
func Parser(options ...kong.Option) *kong.Kong {
	return kong.Must(&commands{}, append(options,
		kong.Name("beadle"), kong.Description("Build AI agents, and run them for real."), kong.DefaultEnvars("BEADLE"),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, NoExpandSubcommands: true}),
	)...)
}

// Run runs the command that args name, and returns the exit code.
func (p Program) Run(args []string) int {
	exited := -1
	parser := Parser(kong.Writers(p.Out, p.Err), kong.Exit(func(code int) { exited = code }))
	if len(args) == 0 {
		args = []string{"--help"}
	} else if args[0] == "--version" { // as a flag, every command would have it, and read it from BEADLE_VERSION
		args = []string{"version"}
	}
	command, err := parser.Parse(args)
	if exited >= 0 { // after printing help
		return exited
	} else if err != nil {
		fmt.Fprintf(p.Err, "beadle: %v; see beadle --help\n", err)
		return 2
	}
	command.BindTo(context.Background(), (*context.Context)(nil))
	if err = command.Run(&p); err == nil {
		return 0
	}
	if problems, ok := errors.AsType[definition.Problems](err); ok {
		fmt.Fprintln(p.Err, plain(problems.Error())) // bare, so that editors can follow FILE:LINE
	} else {
		fmt.Fprintln(p.Err, "beadle:", plain(err.Error()))
	}
	return 1
}

// terminal returns the descriptor of stream if that is a terminal.
func terminal(stream any) (fd int, ok bool) {
	file, ok := stream.(*os.File)
	if !ok {
		return 0, false
	}
	fd = int(file.Fd())
	return fd, term.IsTerminal(fd)
}
