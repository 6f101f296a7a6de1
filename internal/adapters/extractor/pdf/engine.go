package pdf

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/klippa-app/go-pdfium"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"beadle/internal/contracts/document"
	"beadle/internal/ground/crew"
	"beadle/internal/ground/fault"
)

const (
	memoryPages = 1 << 14 // of 64 KiB, for each open file
	patience    = time.Minute
)

var errSlow = fault.New(fault.TooLarge, "a page took more than %v to read; print the file to a new PDF", patience)

// engine compiles PDFium on first use, which takes seconds unless an earlier process left it in the cache.
var engine = sync.OnceValues(func() (pdfium.Pool, error) {
	if dir, err := os.UserCacheDir(); err == nil {
		dir = filepath.Join(dir, "beadle", "pdfium")
		if cache, err := wazero.NewCompilationCacheWithDir(dir); err == nil {
			if pool, err := compile(cache); err == nil {
				return pool, nil
			}
			_ = os.RemoveAll(dir) // it is damaged or the disk is full
		}
	}
	return compile(nil)
})

func compile(cache wazero.CompilationCache) (pdfium.Pool, error) {
	return webassembly.Init(webassembly.Config{
		Context:  experimental.WithCompilationWorkers(context.Background(), crew.Cores()),
		MaxTotal: max(4, crew.Cores()),
		FSConfig: wazero.NewFSConfig(), // the default would let it write to the whole disk
		Stdout:   io.Discard,
		Stderr:   io.Discard,
		RuntimeConfig: wazero.NewRuntimeConfig().
			WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
			WithCloseOnContextDone(true).WithMemoryLimitPages(memoryPages).WithDebugInfoEnabled(false).WithCompilationCache(cache),
	})
}

// file is a PDF that is open in an instance of PDFium of its own.
type file struct {
	pdfium.Pdfium
	kill  func() error
	doc   references.FPDF_DOCUMENT
	form  references.FPDF_FORMHANDLE // empty if it has no fields
	pages int
	title string
}

func open(ctx context.Context, data []byte) (*file, error) {
	pool, err := engine()
	if err != nil {
		return nil, fmt.Errorf("starting PDFium: %w", err)
	}
	instance, err := pool.GetInstanceWithContext(ctx)
	if err != nil {
		return nil, fmt.Errorf("starting PDFium: %w", err)
	}
	f := &file{Pdfium: instance, kill: sync.OnceValue(instance.Kill)}
	err = f.do(ctx, func() {
		f.doc = must(f.OpenDocument(&requests.OpenDocument{File: &data})).Document
		f.pages = must(f.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: f.doc})).PageCount
		if title, err := f.FPDF_GetMetaText(&requests.FPDF_GetMetaText{Document: f.doc, Tag: "Title"}); err == nil {
			f.title = title.Value
		}
		f.openForm()
	})
	if err != nil {
		f.close()
		return nil, err
	}
	return f, nil
}

func (f *file) close() {
	if f.form != "" { // the library keeps its callbacks outside the instance
		_, _ = f.FPDFDOC_ExitFormFillEnvironment(&requests.FPDFDOC_ExitFormFillEnvironment{FormHandle: f.form})
	}
	_ = f.kill()
}

// do runs calls to PDFium, and stops them if ctx ends or they take too long.
func (f *file) do(ctx context.Context, calls func()) (err error) {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	ctx, cancel := context.WithTimeoutCause(ctx, patience, errSlow)
	defer cancel()
	stop := context.AfterFunc(ctx, func() { _ = f.kill() })
	defer func() {
		p := recover()
		cause, isError := p.(error)
		switch {
		case !stop():
			err = context.Cause(ctx)
		case errors.Is(cause, pdferrors.ErrPassword) || errors.Is(cause, pdferrors.ErrSecurity):
			err = document.ErrPassword
		case isError:
			err = document.Damaged(cause)
		case p != nil:
			panic(p)
		}
	}()
	calls()
	return nil
}

// must leaves an error to [file.do]. A page takes thousands of calls, which all fail in the same way.
func must[T any](response T, err error) T {
	if err != nil {
		panic(err)
	}
	return response
}
