import type {
  Active,
  ClientRect,
  CollisionDetection,
  DroppableContainer,
  KeyboardCoordinateGetter,
  UniqueIdentifier,
} from '@dnd-kit/core';
import type { TileFragment } from '../cards.generated';
import type { Lane } from './lanes';
import type { Anchor } from './placing';

/** What a droppable stands for: the gap above a tile, or else a lane and its end. */
export interface Slot {
  lane: Lane;
  card?: TileFragment;
  anchor?: Anchor;
}

type Measured = Slot & { id: UniqueIdentifier; rect: ClientRect };

/** How far inside its top left corner a tile that is moved by keyboard points. */
const INSET = 12;

/** The lane under the pointer, and in it the first tile whose middle is lower. */
export const slotUnderPointer: CollisionDetection = ({
  active,
  collisionRect,
  droppableContainers,
  droppableRects,
  pointerCoordinates,
}) => {
  const { x, y } = pointerCoordinates ?? { x: collisionRect.left + INSET, y: collisionRect.top + INSET };
  const slots = measure(droppableContainers, droppableRects);
  const lane = laneAt(slots, x, y);
  if (!lane) return [];
  const tiles = tilesOf(lane, slots);
  const index = tiles.findIndex(({ rect }) => y < rect.top + rect.height / 2);
  const above = index === -1 ? tiles.at(-1) : tiles[index - 1];
  // The gap below the dragged tile is where it already is.
  return [{ id: above?.id === active.id ? active.id : (tiles[index] ?? lane).id }];
};

/** Up and down go from gap to gap, left and right from lane to lane. */
export const nextSlot: KeyboardCoordinateGetter = (event, { context }) => {
  const { active, over, collisionRect, droppableContainers, droppableRects } = context;
  if (!event.code.startsWith('Arrow') || !active || !collisionRect) return undefined;
  event.preventDefault();
  const slots = measure(droppableContainers.getEnabled(), droppableRects);
  const lanes = slots
    .filter(({ card }) => !card)
    .toSorted((a, b) => a.rect.left - b.rect.left || a.rect.top - b.rect.top);
  const from = (over ?? active).data.current as Slot;
  const at = lanes.findIndex(({ lane }) => lane.id === from.lane.id);
  const step = event.code === 'ArrowDown' || event.code === 'ArrowRight' ? 1 : -1;
  const isAcross = event.code === 'ArrowLeft' || event.code === 'ArrowRight' || from.lane.isFolded;
  const lane = lanes[isAcross ? at + step : at];
  if (!lane) return undefined;
  const gaps = gapsOf(lane, tilesOf(lane, slots), active);
  const gap = gaps[isAcross ? 0 : gaps.findIndex(({ id }) => id === over?.id) + step];
  return gap && { x: lane.rect.left + INSET / 2, y: gap.y };
};

function gapsOf(lane: Measured, tiles: Measured[], active: Active): { id: UniqueIdentifier; y: number }[] {
  const end = { id: lane.id, y: tiles.at(-1)?.rect.bottom ?? lane.rect.top + (lane.lane.isFolded ? 0 : 3 * INSET) };
  const gaps = [...tiles.map(({ id, rect }) => ({ id, y: rect.top })), end];
  return gaps.filter((_gap, index) => gaps[index - 1]?.id !== active.id);
}

function measure(containers: DroppableContainer[], rects: Map<UniqueIdentifier, ClientRect>): Measured[] {
  return containers.flatMap(({ id, data }) => {
    const rect = rects.get(id);
    return rect ? { ...(data.current as Slot), id, rect } : [];
  });
}

function laneAt(slots: Measured[], x: number, y: number): Measured | undefined {
  return slots.find(
    ({ card, rect }) => !card && x >= rect.left && x <= rect.right && y >= rect.top && y <= rect.bottom,
  );
}

function tilesOf({ lane: { id } }: Measured, slots: Measured[]): Measured[] {
  return slots.filter(({ card, lane }) => card && lane.id === id).toSorted((a, b) => a.rect.top - b.rect.top);
}
