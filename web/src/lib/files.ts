/** A file as a run's request takes it. */
export async function encodeFile(file: File) {
  const reader = new FileReader();
  await new Promise((resolve, reject) => {
    reader.onload = resolve;
    reader.onerror = () => reject(new Error(`${file.name} cannot be read. Choose it again.`));
    reader.readAsDataURL(file);
  });
  const url = String(reader.result);
  return { file_name: file.name, content_type: file.type || undefined, file_content: file.size ? url.slice(url.lastIndexOf(",") + 1) : "" };
}

export function download(name: string, content: Blob) {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}
