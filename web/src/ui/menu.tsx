import * as Dropdown from '@radix-ui/react-dropdown-menu';
import { Ellipsis, type LucideIcon } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { IconButton } from './button';
import styles from './menu.module.css';

interface MenuProps {
  /** By default, a button of three dots that is called `label`. */
  trigger?: ReactElement;
  label?: string;
  align?: 'start' | 'end';
  children: ReactNode;
}

export function Menu({ trigger, label = 'More', align = 'end', children }: MenuProps): ReactNode {
  return (
    <Dropdown.Root modal={false}>
      <Dropdown.Trigger asChild>{trigger ?? <IconButton icon={Ellipsis} label={label} />}</Dropdown.Trigger>
      <Dropdown.Portal>
        <Dropdown.Content className={styles.menu} align={align} sideOffset={4} collisionPadding={8}>
          {children}
        </Dropdown.Content>
      </Dropdown.Portal>
    </Dropdown.Root>
  );
}

interface MenuItemProps {
  /** Null keeps the room for one. */
  icon?: LucideIcon | null;
  isDangerous?: boolean;
  disabled?: boolean;
  onSelect(): unknown;
  children: ReactNode;
}

export function MenuItem({ icon: Icon, isDangerous, children, ...props }: MenuItemProps): ReactNode {
  return (
    <Dropdown.Item className={styles.item} data-dangerous={isDangerous} {...props}>
      {Icon ? <Icon aria-hidden /> : Icon === null && <span className="lucide" />}
      {children}
    </Dropdown.Item>
  );
}

export function MenuLabel({ children }: { children: ReactNode }): ReactNode {
  return <Dropdown.Label className={styles.label}>{children}</Dropdown.Label>;
}

export function MenuSeparator(): ReactNode {
  return <Dropdown.Separator className={styles.separator} />;
}
