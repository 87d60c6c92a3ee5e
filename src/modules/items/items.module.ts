import { Module } from '@nestjs/common';
import { ItemLinks } from './item-links.js';
import { Items } from './items.js';
import { Subjects } from './subjects.js';

const services = [Items, ItemLinks, Subjects];

@Module({ providers: services, exports: services })
export class ItemsModule {}
