import { MessagesSquare, Plus, ScrollText } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useEveryPage, useLivePages, type Schema } from '~/api';
import { Button, Empty, Loaded, Rows, Section } from '~/ui';
import { ReadyMade } from './ready-made';
import { SkillEditor } from './skill-editor';
import { SkillRow } from './skill-row';
import { SkillsDocument, type OwnSkillFragment } from './skills.generated';

const KINDS = {
  skill: {
    title: 'Your skills',
    icon: ScrollText,
    about: 'Standing instructions that assistants follow on the maps you choose.',
  },
  scenario: {
    title: 'Your scenarios',
    icon: MessagesSquare,
    about: 'Interviews that end in a map. Ask an assistant to start one.',
  },
};

export function SkillsSettings(): ReactNode {
  const query = useLivePages(SkillsDocument, {}, (page) => page.skills.cursor, { topics: ['user'] });
  const own = useEveryPage(query).flatMap((page) => page.skills.skills);
  return (
    <Loaded query={query}>
      {() => (
        <>
          <OwnList kind="skill" own={own} />
          <OwnList kind="scenario" own={own} />
          <ReadyMade taken={own.map(({ slug }) => slug)} />
        </>
      )}
    </Loaded>
  );
}

function OwnList({ kind, own }: { kind: Schema.SkillKind; own: OwnSkillFragment[] }): ReactNode {
  const [isAdding, setIsAdding] = useState(false);
  const { title, icon, about } = KINDS[kind];
  const skills = own.filter((skill) => skill.kind === kind);
  return (
    <Section
      title={title}
      about={about}
      actions={
        <Button icon={Plus} onClick={() => setIsAdding(true)}>
          New {kind}
        </Button>
      }
    >
      {skills.length === 0 ? (
        <Empty icon={icon} title={`No ${kind}s of your own`} />
      ) : (
        <Rows label={title}>
          {skills.map((skill) => (
            <SkillRow key={skill.id} skill={skill} />
          ))}
        </Rows>
      )}
      {isAdding && <SkillEditor kind={kind} onClose={() => setIsAdding(false)} />}
    </Section>
  );
}
