package api

import (
	"context"

	"beadle/internal/ground/auth"
	"beadle/internal/work/catalog"
)

// CatalogSearch is a search as an agent makes it.
type CatalogSearch struct {
	catalog.Query
	Unpublished
}

type searchCatalogInput struct {
	Name string `path:"name"`
	Body CatalogSearch
}

func (s *Server) catalogRoutes() {
	handle(s, call{"POST /catalogs/{name}/read", "readCatalog", "Write a catalog's YAML with its tables as the database has them", auth.Build},
		func(ctx context.Context, by auth.Caller, in *unpublishedInput) (*reply[catalog.Reading], error) {
			all, def, err := s.inUse(ctx, by, Named{catalog.Kind.Name, in.Name}, orZero(in.Body).Source)
			if err != nil {
				return nil, err
			}
			return answer(catalog.Read(ctx, s.Secrets, all, def))
		})

	handle(s, call{"POST /catalogs/{name}/search", "searchCatalog", "Find tables, as an agent would", auth.Read},
		func(ctx context.Context, by auth.Caller, in *searchCatalogInput) (*reply[catalog.Matches], error) {
			all, def, err := s.inUse(ctx, by, Named{catalog.Kind.Name, in.Name}, in.Body.Source)
			if err != nil {
				return nil, err
			}
			return answer(def.Spec.(*catalog.Spec).Search(all, in.Body.Query), nil)
		})
}
