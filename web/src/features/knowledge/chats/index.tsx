import type { ReactNode } from 'react';
import { Route, Routes } from 'react-router';
import { ChatList } from './chat-list';
import { ChatWindow } from './chat-window';

export default function Chats(): ReactNode {
  return (
    <Routes>
      <Route index element={<ChatList />} />
      <Route path=":code" element={<ChatWindow />} />
    </Routes>
  );
}
