import { ExtensionPoint, type Context } from '../../../core/index.js';

/** Says what is left to do once a card has shipped. The modules that build on cards know that. */
export interface ShippingAdvice {
  afterShipping(context: Context, ref: string): Promise<string | undefined>;
}

export const ShippingAdvice = new ExtensionPoint<ShippingAdvice>('ShippingAdvice');
