/** The path below which the server is reached, with a slash at its end. */
export const root = new URL(document.baseURI).pathname;

/** The project that this page shows. It is part of the address, so that links can be shared and tabs stay apart. */
export const project = location.pathname.slice(root.length).match(/^p\/([a-z0-9-]+)/)?.[1];

/** The address of a page in a project. Going to another project loads the console anew, so nothing of this one stays. */
export const projectUrl = (id: string, page = "/") => `${location.origin}${root}p/${id}${page}`;

/** The address at which others reach a path of this server, such as /api/v1/runs. */
export const serverUrl = (path: string) => location.origin + root + path.slice(1);

/** Lets a library add a style sheet, which the page's policy otherwise forbids. */
export const nonce = document.querySelector<HTMLMetaElement>("meta[name=csp-nonce]")?.content ?? "";
