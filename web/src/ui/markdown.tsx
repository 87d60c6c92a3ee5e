import type { ReactNode } from 'react';
import ReactMarkdown, { defaultUrlTransform, type Components } from 'react-markdown';
import { Link } from 'react-router';
import remarkGfm from 'remark-gfm';
import { Mermaid, OutsideLink, Source } from './rich-text';

const EMBEDDED_IMAGE = /^data:image\/(png|jpeg|gif|webp);/;

const COMPONENTS: Components = {
  a: ({ href = '', children }) =>
    href.startsWith('/w/') ? <Link to={href}>{children}</Link> : <OutsideLink href={href}>{children}</OutsideLink>,
  // Loading a picture from another host would tell that host who is reading.
  img: ({ src = '', alt }) =>
    EMBEDDED_IMAGE.test(src) ? <img src={src} alt={alt} /> : <OutsideLink href={src}>{alt || src}</OutsideLink>,
  input: ({ checked }) => <input type="checkbox" checked={checked} disabled aria-label={checked ? 'Done' : 'To do'} />,
  pre({ node, children }) {
    const code = node?.children[0];
    const isDiagram = code?.type === 'element' && String(code.properties.className) === 'language-mermaid';
    const text = isDiagram ? code.children[0] : undefined;
    return text?.type === 'text' ? <Mermaid source={text.value} /> : <Source>{children}</Source>;
  },
};

/** HTML in the text is shown as text, never parsed. */
export default function RenderedMarkdown({ children }: { children: string }): ReactNode {
  return (
    <ReactMarkdown
      remarkPlugins={[remarkGfm]}
      components={COMPONENTS}
      urlTransform={(url) => (EMBEDDED_IMAGE.test(url) ? url : defaultUrlTransform(url))}
    >
      {children}
    </ReactMarkdown>
  );
}
