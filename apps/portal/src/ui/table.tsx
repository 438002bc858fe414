import { Button, Group, Table } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Pagination } from '../api/use-pagination.ts';
import { useMessages } from '../i18n/locale.ts';
import { buildHref, type Path } from '../shell/location.ts';
import { QueryResult } from './errors.tsx';

export interface Column<Item> {
  label: string;
  renderCell: (item: Item) => ReactNode;
  width?: number | string;
  /** Hides the column below the `sm` breakpoint. */
  hiddenOnMobile?: boolean;
}

interface TableProps<Item> {
  columns: (Column<Item> | false)[];
  getRowKey: (item: Item) => string | number;
}

export function DataTable<Item>({ items, getRowKey, ...props }: TableProps<Item> & { items: Item[] }) {
  const columns = props.columns.filter((column) => column !== false);
  const getBreakpoint = ({ hiddenOnMobile }: Column<Item>) => (hiddenOnMobile ? 'sm' : undefined);
  return (
    <Table className="data-table">
      <Table.Thead>
        <Table.Tr>
          {columns.map((column) => (
            <Table.Th key={column.label} w={column.width} visibleFrom={getBreakpoint(column)}>
              {column.label}
            </Table.Th>
          ))}
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>
        {items.map((item) => (
          <Table.Tr key={getRowKey(item)}>
            {columns.map((column) => (
              <Table.Td key={column.label} visibleFrom={getBreakpoint(column)}>
                {column.renderCell(item)}
              </Table.Td>
            ))}
          </Table.Tr>
        ))}
      </Table.Tbody>
    </Table>
  );
}

/** A link whose click target is the entire table row. */
export function RowLink({ to, children }: { to: Path; children: ReactNode }) {
  return (
    <a className="row-link" href={buildHref(to)}>
      {children}
    </a>
  );
}

export function PaginatedTable<Item>({
  pagination,
  empty,
  ...tableProps
}: TableProps<Item> & { pagination: Pagination<Item>; empty: ReactNode }) {
  const t = useMessages();
  const { query, showNewer, showOlder } = pagination;
  return (
    <>
      <QueryResult query={query} padding="md">
        {({ items }) => (items.length > 0 ? <DataTable items={items} {...tableProps} /> : empty)}
      </QueryResult>
      {(showNewer || showOlder) && (
        <Group className="pagination" justify="flex-end" gap="xs" px="md" py="xs">
          <Button variant="default" size="xs" disabled={!showNewer} onClick={showNewer}>
            {t.common.newer}
          </Button>
          <Button variant="default" size="xs" disabled={!showOlder} onClick={showOlder}>
            {t.common.older}
          </Button>
        </Group>
      )}
    </>
  );
}
