import { useReactFlow, useViewport } from '@xyflow/react';
import { memo, useMemo, type PointerEvent, type ReactNode } from 'react';
import styles from './canvas.module.css';
import { around, grown } from './geometry';
import type { Scene } from './scene';
import type { Strand } from './strands';
import type { Camera } from './use-camera';

const MINIMAP = { width: 168, height: 112 };

/** Every block as a plain box, in one path for each colour: cheap at any size of map. */
const Boxes = memo(function Boxes({ scene }: { scene: Scene }): ReactNode {
  return [...Map.groupBy(scene.values(), ({ paint }) => paint.line)].map(([color, figures]) => (
    <path
      key={color}
      fill={color}
      d={figures.map(({ x, y, width, height }) => `M${x},${y}h${width}v${height}h${-width}z`).join('')}
    />
  ));
});

/** The map from so far away that no text could be read. */
export const Overview = memo(function Overview({ scene, strands }: { scene: Scene; strands: Strand[] }): ReactNode {
  return (
    <svg className={styles.layer} aria-hidden>
      {[...Map.groupBy(strands, ({ color }) => color)].map(([color, group]) => (
        <path key={color} stroke={color} strokeWidth={3} d={group.map(({ path }) => path).join('')} />
      ))}
      <Boxes scene={scene} />
    </svg>
  );
});

/** React Flow's own knows only the nodes that it is given, which are those near the screen. */
export function Minimap({ scene, size }: { scene: Scene; size: Camera['size'] }): ReactNode {
  const flow = useReactFlow();
  const { x, y, zoom } = useViewport();
  const whole = useMemo(() => grown(around(scene.values()), 80), [scene]);
  // A very long map is stretched across, or it would be a hairline.
  const fitting = Math.min(MINIMAP.width / whole.width, MINIMAP.height / whole.height);
  const [scaleX, scaleY] = [
    Math.max(fitting, MINIMAP.width / whole.width / 2),
    Math.max(fitting, MINIMAP.height / whole.height / 2),
  ];
  const [width, height] = [MINIMAP.width / scaleX, MINIMAP.height / scaleY];
  const [left, top] = [whole.x + (whole.width - width) / 2, whole.y + (whole.height - height) / 2];

  function goTo({ buttons, clientX, clientY, currentTarget, pointerId }: PointerEvent): void {
    if (buttons !== 1) return;
    currentTarget.setPointerCapture(pointerId);
    const box = currentTarget.getBoundingClientRect();
    void flow.setCenter(left + (clientX - box.x) / scaleX, top + (clientY - box.y) / scaleY, { zoom });
  }

  return (
    <div
      className={styles.minimap}
      style={MINIMAP}
      role="img"
      aria-label="Minimap"
      onPointerDown={goTo}
      onPointerMove={goTo}
    >
      <svg {...MINIMAP} viewBox={`${left} ${top} ${width} ${height}`} preserveAspectRatio="none">
        <Boxes scene={scene} />
      </svg>
      <div
        style={{
          width: (size.width / zoom) * scaleX,
          height: (size.height / zoom) * scaleY,
          transform: `translate(${(-x / zoom - left) * scaleX}px, ${(-y / zoom - top) * scaleY}px)`,
        }}
      />
    </div>
  );
}
