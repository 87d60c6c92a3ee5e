// How a module offers something to a lower one, which cannot import it. The lower module declares an interface and an
// extension point of the same name; any provider marked `@Extends(point)` is then found by `Extensions`.
import { Injectable, SetMetadata, type Type } from '@nestjs/common';
import { DiscoveryService } from '@nestjs/core';
import { memoized } from './collections.js';

export class ExtensionPoint<Contract> {
  /** Only carries the type. */
  declare readonly contract: Contract;
  readonly key: symbol;

  constructor(name: string) {
    this.key = Symbol(name);
  }
}

export function Extends<Contract>(point: ExtensionPoint<Contract>): (provider: Type<Contract>) => void {
  return (provider) => SetMetadata(point.key, true)(provider);
}

/** Providers are complete only once Nest has made them all, so ask from a method, never from a constructor. */
@Injectable()
export class Extensions {
  private readonly find = memoized((key: symbol): unknown[] => {
    const providers = this.discovery.getProviders().map(({ instance }) => instance);
    return [...new Set(providers)].filter(
      (provider) => provider?.constructor && Reflect.hasMetadata(key, provider.constructor),
    );
  });

  constructor(private readonly discovery: DiscoveryService) {}

  /** In the order in which `AppModule` imports their modules. */
  all<Contract>(point: ExtensionPoint<Contract>): readonly Contract[] {
    return this.find(point.key) as Contract[];
  }

  /** For a point that takes exactly one. */
  only<Contract>(point: ExtensionPoint<Contract>): Contract {
    const found = this.all(point);
    if (found.length !== 1) throw new Error(`${point.key.description} needs one provider, and has ${found.length}`);
    return found[0]!;
  }
}
